"""Gathers and scatters in which each line has indices of its own, past 2^32."""

import longaxis as lx
import numpy as np
import pytest
from windows import FAR, PERIOD, N, assert_follows, blank, download, vector

primitives = pytest.mark.primitives
# In two columns, these rows lie on both sides of 2^31 and 2^32.
ROWS = np.array([FAR, FAR[::-1]]).T // 2
PLACES = 2 * ROWS + [0, 1]


@primitives("gather_each")
def test_each_column_is_read_at_its_own_far_rows(x):
    y = lx.take_along_axis(lx.reshape(x, (-1, 2)), vector((ROWS - [0, N // 2]).tolist()), axis=0)
    assert np.array_equal(download(y), PLACES % PERIOD)


@primitives("scatter_each")
@pytest.mark.parametrize("repeats", [1, 9], ids=["in turn", "sorted"])
def test_each_column_keeps_the_last_value_at_its_own_far_rows(x, repeats):
    y = blank((N // 2, 2))
    values = np.arange(1, repeats * ROWS.size + 1).reshape(-1, 2)
    rows = np.tile(ROWS, (repeats, 1))
    lx.scatter_along_axis(y, vector(rows.tolist()), vector(values.tolist()), axis=0)
    last = values[-len(ROWS) :].reshape(-1)
    assert_follows(y, lambda i: (i[:, None] == PLACES.reshape(-1)) @ last)
