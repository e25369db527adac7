"""Marks and fixtures of the cases past 2^32 elements."""

import gc

import longaxis as lx
import pytest
from huge import N, periodic


def pytest_configure(config):
    for mark in (
        "operators(*names): the operators whose large case this is; -k selects by these names",
        "main_job: one of the few cases that every test run includes",
        "gradients(*names): the same for their gradients",
        "primitive: the case of a primitive, or of files, which CI runs too",
        "exhaustive: takes minutes, or tens of GiB of disk",
    ):
        config.addinivalue_line("markers", mark)


def pytest_itemcollected(item):
    for mark in (*item.iter_markers("operators"), *item.iter_markers("gradients")):
        item.extra_keyword_matches.update(mark.args)


@pytest.fixture(autouse=True)
def _free_earlier_arrays():
    """pytest keeps the frames of a failed test, and their gigabytes, in a cycle."""
    gc.collect()


@pytest.fixture
def x():
    """uint8, with x[i] = i mod 251."""
    return periodic(N)


@pytest.fixture
def path(tmp_path):
    """pytest keeps its recent temporary folders, and these files are too large for that."""
    yield tmp_path / "x.npy"
    for file in tmp_path.iterdir():
        file.unlink()


@pytest.fixture
def spilling(tmp_path):
    lx.set_spill_directory(tmp_path)
    yield
    lx.set_spill_directory(None)
