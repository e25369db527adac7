"""No operator goes without a large case."""

import importlib
from pathlib import Path

import longaxis as lx


def test_every_operator_has_a_large_case_that_ci_runs():
    covered = set()
    for file in Path(__file__).parent.glob("test_*.py"):
        for test in vars(importlib.import_module(file.stem)).values():
            marks = {mark.name: mark.args for mark in getattr(test, "pytestmark", [])}
            if "exhaustive" not in marks:
                covered.update(marks.get("operators", ()))
    assert covered == set(lx.operators())
