"""grad sees a write through any of this process's mappings of a file."""

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from writers import safetensors


def _saved(path):
    np.save(path, np.array([1.0, 2.0]))
    return path


@pytest.mark.parametrize("mapped_first", [False, True])
def test_a_kept_array_may_not_be_changed_through_another_mapping(folder, mapped_first):
    path = _saved(folder / "x.npy")
    writable = lx.load(path, "r+") if mapped_first else None
    x = lx.track(lx.load(path, "r"))
    y = x * x
    (writable if mapped_first else lx.load(path, "r+"))[0] = 5
    with refused(lx.Status.INVALID_ARGUMENT, "changed in place"):
        lx.grad(y, [x])
    assert lx.grad(x * x, [x])[0].tolist() == [10, 4]


def test_nor_may_one_that_carries_metadata(folder):
    path = folder / "x.safetensors"
    path.write_bytes(safetensors({"a": np.array([1.0, 2.0])}, __metadata__={"format": "pt"}))
    x = lx.track(lx.load(path, "r"))
    y = x * x
    lx.load(path, "r+")[0] = 5
    with refused(lx.Status.INVALID_ARGUMENT, "changed in place"):
        lx.grad(y, [x])


def test_tracked_values_are_not_lost_through_another_mapping(folder):
    path = _saved(folder / "x.npy")
    reader, x = lx.load(path, "r"), lx.track(lx.asarray([3.0, 4.0]))
    lx.multiply(x, x, out=lx.load(path, "r+"))
    with refused(lx.Status.INVALID_ARGUMENT, "tracked values were written"):
        lx.grad(reader * x, [x])


def test_a_write_to_another_file_is_no_change(folder):
    x = lx.track(lx.load(_saved(folder / "x.npy"), "r"))
    y = x * x
    lx.load(_saved(folder / "other.npy"), "r+")[0] = 5
    assert lx.grad(y, [x])[0].tolist() == [2, 4]
