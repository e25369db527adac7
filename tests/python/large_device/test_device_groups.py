"""Groups and ranges on a device, with elements on both sides of 2^31 and 2^32."""

import longaxis as lx
import numpy as np
import pytest
from windows import (
    COLUMNS,
    EDGE,
    FAR,
    PERIOD,
    ROWS,
    N,
    assert_follows,
    blank,
    download,
    periodic_sum,
    vector,
)

primitives = pytest.mark.primitives


@primitives("reduce_by")
def test_keys_group_the_columns_of_far_rows(x):
    corner = lx.reshape(x, (ROWS, COLUMNS))[:, :3]
    sums = download(lx.reduce_by(corner, vector([1, 0, 1]), "sum", axis=1))
    elements = (np.arange(ROWS)[:, None] * COLUMNS + np.arange(3)) % PERIOD
    assert np.array_equal(sums, elements @ [[0, 1], [1, 0], [0, 1]])


@primitives("reduce_segments")
def test_segments_are_found_on_far_rows(x):
    sums = download(lx.reduce_segments(lx.reshape(x, (ROWS, COLUMNS)), vector([2, 5, 9]), "sum", 1))
    offsets = np.arange(ROWS)[:, None] * COLUMNS + [2, 5, 9]
    assert np.array_equal(sums, np.diff(periodic_sum(offsets)))


@primitives("add_short_ranges")
def test_ranges_are_added_at_far_positions(x):
    starts, ends = np.array([*FAR, EDGE - 500]), np.array([*np.add(FAR, 2), EDGE + 500])
    depth = blank((N,))
    lx.add_ranges(depth, vector(starts.tolist()), vector(ends.tolist()))
    assert_follows(depth, lambda i: ((starts <= i[:, None]) & (i[:, None] < ends)).sum(1))
