"""Deferring changes no bit, shape, stride or refusal. The oracle is the library with it off."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


def _lines(kind, least_deferred_bytes):
    script = Path(__file__).with_name("programs.py")
    variables = os.environ | {"LONGAXIS_DEFER": str(least_deferred_bytes)}
    done = subprocess.run(
        [sys.executable, "-B", script, kind], env=variables, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@pytest.mark.parametrize("kind", ["chains", "operators"])
def test_random_programs_see_the_same_as_with_deferring_off(kind):
    eager = _lines(kind, 0)
    assert sum("refused" in line for line in eager) < len(eager) / 4
    differences = [pair for pair in zip(_lines(kind, 1), eager, strict=True) if len(set(pair)) > 1]
    assert differences[:5] == []
