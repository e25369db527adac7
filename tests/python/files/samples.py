"""Named arrays of every dtype and kind of shape, and checks of a file that holds them."""

import contextlib

import longaxis as lx
import pytest
from dtypes import ALL, BFLOAT16, name_of
from expectations import assert_matches, refused
from memory import canonical

MODES = [None, "r", "r+"]
SHAPES = [(), (0, 3), (1,), (1000,), (7, 5), (2, 3, 4)]


def assorted(draw, shapes=SHAPES):
    return {
        f"{name_of(dtype)}/слой {shape}": canonical(draw.array(shape, dtype, "bits"))
        for shape in shapes
        for dtype in ALL
        if dtype != BFLOAT16
    }


def assert_same(found, expected):
    assert list(found) == list(expected)
    for name, x in expected.items():
        assert_matches(found[name], x)


def assert_opens_as(path, expected, name=None, **options):
    """As a copy, and mapped."""
    expected = expected.astype(expected.dtype.newbyteorder("="))
    for mode in (None, "r"):
        assert_matches(lx.load(path, mode, name, **options), expected)


@contextlib.contextmanager
def decoding(chunks):
    """The block must decode just so many."""
    before = lx.decoded_chunks()
    yield
    assert lx.decoded_chunks() - before == chunks


def assert_refused(path, contents, status, *causes):
    """With no memory to spare, so that the refusal must come before any array is allocated."""
    path.write_bytes(contents)
    lx.set_memory_limit(0)
    with refused(status, path, *causes):
        lx.load_all(path)


def assert_every_cut_is_refused(path, whole):
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(lx.Error) as caught:
            lx.load_all(path)
        assert caught.value.status == lx.Status.FORMAT_ERROR and str(path) in str(caught.value)
