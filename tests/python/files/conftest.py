"""Fixtures of the tests of files. They share the property tests' generators and checks."""

import gc
import sys
import zlib
from pathlib import Path

import longaxis as lx
import pytest

sys.path.append(str(Path(__file__).parents[1] / "properties"))
from draws import Draw


def pytest_collection_finish():
    gc.freeze()  # so that a collection before each test is quick


@pytest.fixture(autouse=True)
def _no_garbage():
    """Budgets start from the live bytes, which an earlier test's arrays would swell."""
    gc.collect()


@pytest.fixture
def draw(request):
    return Draw(zlib.crc32(request.node.name.encode()))


@pytest.fixture
def folder(tmp_path):
    """An empty one, whose name has spaces and several scripts."""
    folder = tmp_path / "my données 数据 🧬"
    folder.mkdir()
    return folder


@pytest.fixture(autouse=True)
def _restore_settings():
    limit = lx.memory_limit()
    yield
    lx.set_memory_limit(limit)
    lx.set_spill_directory(None)
