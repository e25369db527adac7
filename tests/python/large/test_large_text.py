"""Text past 4 GiB."""

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, scratch_below

COLUMNS = 64
BAND = np.arange(1000 * COLUMNS).reshape(-1, COLUMNS) / 8


def test_a_table_past_4_gib_loads_and_maps_and_names_a_far_line(path):
    path = path.with_suffix(".csv")
    text = "".join(",".join(f"{cell:024.3f}" for cell in row) + "\n" for row in BAND).encode()
    bands = EDGE // len(text) + 2
    with path.open("wb") as file:
        file.writelines([text] * bands)
        file.write(b"-1," * (COLUMNS - 1) + b"-1\n")
    rows = bands * len(BAND) + 1
    sums = bands * BAND.sum(axis=0) - 1

    def check(x):
        assert x.shape == (rows, COLUMNS)
        assert np.array_equal(np.from_dlpack(lx.sum(x, axis=0)), sums)
        assert np.array_equal(np.from_dlpack(lx.copy(x[-2:])), [BAND[-1], [-1] * COLUMNS])

    with scratch_below(256 << 20):
        check(lx.load(path, mmap="r"))
    check(lx.load(path))
    with path.open("ab") as file:
        file.write(b"1,oops\n")
    with pytest.raises(lx.Error, match=f"line {rows + 1}, column 2: 'oops'"):
        lx.members(path)
