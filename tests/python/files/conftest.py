"""Fixtures of the tests of files. They share the property tests' generators and checks."""

import sys
import zlib
from pathlib import Path

import longaxis as lx
import pytest

sys.path.append(str(Path(__file__).parents[1] / "properties"))
from draws import Draw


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
