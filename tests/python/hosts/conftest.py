"""The library as a guest in other people's processes. Each case has a process of its own."""

import itertools
import os
import subprocess
import sys

import pytest

PRELUDE = """
import ctypes, os, resource, threading
import longaxis as lx

def status(field):
    lines = open("/proc/self/status").read().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))
"""


@pytest.fixture
def host():
    """Runs a program, which must end well and write nothing but what it gives back."""

    def run(program, before_loading="", **variables):
        settings = ("LONGAXIS_", "OMP_")
        inherited = {key: text for key, text in os.environ.items() if not key.startswith(settings)}
        command = [sys.executable, "-B", "-c", before_loading + PRELUDE + program]
        done = subprocess.run(
            command, env=inherited | variables, capture_output=True, text=True, timeout=120
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


@pytest.fixture
def compiled(tmp_path):
    """Makes a shared library of some C, and gives its path."""
    numbers = itertools.count()

    def compile_library(source):
        library = tmp_path / f"lib{next(numbers)}.so"
        command = ["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library, "-x", "c", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        return str(library)

    return compile_library
