"""No operator goes without a large case."""

import importlib
from pathlib import Path

import longaxis as lx
import pytest

pytestmark = pytest.mark.main_job


def _marked(kind):
    modules = [importlib.import_module(file.stem) for file in Path(__file__).parent.glob("test_*")]
    marks = [
        mark
        for module in modules
        for name, test in vars(module).items()
        if name.startswith("test_")
        for mark in test.__dict__.get("pytestmark", [])
    ]
    cases = [case for mark in marks if mark.name == "parametrize" for case in mark.args[1]]
    marks += [mark for case in cases for mark in getattr(case, "marks", [])]
    return {name for mark in marks if mark.name == kind for name in mark.args}


def test_every_operator_has_a_large_case():
    assert _marked("operators") == set(lx.operators())


def test_every_gradient_has_a_large_case():
    assert _marked("gradients") == set(lx._operators.DIFFERENTIABLE)
