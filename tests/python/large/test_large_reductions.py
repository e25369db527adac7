"""Reductions whose length, count or answer passes 2^32."""

import longaxis as lx
import numpy as np
import pytest
from huge import (
    EDGE,
    PERIOD,
    SEAMS,
    N,
    assert_repeats,
    cycle,
    filled,
    host,
    periodic_sum,
    poisoned,
    scratch_below,
)


@pytest.mark.main_job
@pytest.mark.operators("sum")
def test_sum_is_exact_on_both_sides_of_each_seam(x):
    with scratch_below(2**24):
        for size in [N, *(seam + step for seam in SEAMS for step in (-1, 1))]:
            assert lx.sum(x[:size]).item() == periodic_sum(size)


@pytest.mark.operators("sum")
def test_sum_runs_down_long_columns_and_into_a_long_result(x):
    rows = N // 5
    columns = lx.sum(lx.reshape(x, (rows, 5)), axis=0)
    turns, rest = divmod(rows, PERIOD)
    tails = [sum((5 * row + column) % PERIOD for row in range(rest)) for column in range(5)]
    assert columns.tolist() == [turns * periodic_sum(PERIOD) + tail for tail in tails]
    pairs = lx.broadcast_to(x, (2, N))
    assert_repeats(lx.sum(pairs, axis=0, out=poisoned((N,))), cycle() * np.uint8(2))


@pytest.mark.operators("sum")
def test_sum_counts_true_values():
    assert lx.sum(filled((N,), True, lx.bool)).item() == 4_294_967_305


@pytest.mark.operators("sum", "mean")
def test_float32_columns_do_not_saturate():
    x = filled((2**25, 2), 1, lx.float32)
    assert lx.sum(x, axis=0).tolist() == [2**25] * 2
    assert lx.mean(x, axis=0).tolist() == [1, 1]


@pytest.mark.operators("mean")
def test_mean_divides_by_the_whole_count(x):
    assert lx.mean(x).item() == periodic_sum(N) / N
    host(x)[[0, EDGE + 5]] = 255
    assert lx.mean(x, skip=255).item() == (periodic_sum(N) - 128) / (N - 2)


@pytest.mark.operators("min")
def test_min_sees_the_head_and_the_tail():
    x = filled((N,), 9)
    for value, position in [(8, 0), (7, 2**31 + 5), (6, N - 1)]:
        host(x)[position] = value
        assert lx.min(x).item() == value


@pytest.mark.operators("max")
def test_max_sees_the_last_element_of_a_cube():
    x = filled((2048, 2048, 1024), 1)
    host(x)[-1, -1, -1] = 2
    assert lx.max(x).item() == 2


@pytest.mark.operators("max")
def test_max_sees_the_head_and_the_tail(x):
    for value, position in [(251, 0), (252, EDGE + 5)]:
        host(x)[position] = value
        assert lx.max(x).item() == value


@pytest.mark.main_job
@pytest.mark.operators("argmax")
def test_argmax_gives_the_whole_position():
    x = filled((N,), 0)
    for position in (EDGE + 5, EDGE, EDGE - 1, 2**31 + 5, 3):
        host(x)[position] = 1  # the earlier ones stay, as ties
        with scratch_below(2**24):
            assert lx.argmax(x).item() == position


@pytest.mark.operators("argmin")
def test_argmin_gives_the_whole_position_in_any_layout():
    x = filled((N,), 9)
    host(x)[EDGE + 5] = 0
    assert lx.argmin(x).item() == EDGE + 5
    assert lx.argmin(lx.reshape(x, (N, 1)), axis=0).tolist() == [EDGE + 5]
    row, column = divmod(EDGE + 5, 5)
    assert lx.argmin(lx.reshape(x, (-1, 5)), axis=0).tolist() == [
        row * (c == column) for c in range(5)
    ]
    assert lx.argmin(x, skip=9).item() == EDGE + 5
    host(x)[2] = 0
    host(x)[EDGE + 5] = 9
    assert lx.argmin(x[::-1]).item() == N - 3


@pytest.mark.operators("all", "any")
@pytest.mark.parametrize(("name", "usual"), [("all", True), ("any", False)])
def test_one_element_changes_the_truth(name, usual):
    x, reduce = filled((N,), usual, lx.bool), getattr(lx, name)
    assert reduce(x).item() is usual
    for position in (0, EDGE + 5):
        host(x)[position] = not usual
        assert reduce(x).item() is not usual
        host(x)[position] = usual
