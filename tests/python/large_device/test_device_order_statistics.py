"""Ranks, places and counts beyond 2^32 on a device."""

import longaxis as lx
import numpy as np
import pytest
from windows import EDGE, PERIOD, N, blank, vector

primitives = pytest.mark.primitives
TIMES = np.array([len(range(value, N, PERIOD)) for value in range(PERIOD)])


@primitives("nth")
def test_neighbouring_far_ranks_are_told_apart(x):
    first_of_the_largest = N - int(TIMES[-1])
    assert first_of_the_largest > EDGE
    q = vector([(first_of_the_largest + step) / (N - 1) for step in (-0.5, 0.5)])
    assert lx.quantile(x, q, method="lower").tolist() == [PERIOD - 2, PERIOD - 1]


@primitives("search")
def test_a_search_finds_far_places(x):
    rising = blank((N,))
    rising[N - 5 :] = 9
    values = lx.astype(vector([0, 9, 10]), lx.uint8)
    assert lx.searchsorted(rising, values).tolist() == [0, N - 5, N]


@primitives("histogram")
def test_every_far_element_is_counted(x):
    values, counts = lx.unique_counts(x)
    assert (values.tolist(), counts.tolist()) == (list(range(PERIOD)), TIMES.tolist())
