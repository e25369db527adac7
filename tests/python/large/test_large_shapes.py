"""Views, and arrays that are put together from others, past 2^32 elements."""

import math

import longaxis as lx
import numpy as np
import pytest
from huge import (
    EDGE,
    PERIOD,
    N,
    assert_follows,
    assert_repeats,
    cycle,
    echoing,
    host,
    poisoned,
    scratch_below,
)

SIDE = math.isqrt(EDGE) + 3
FAR = [0, 7, EDGE // 2, EDGE - 1, EDGE, EDGE + 5, N - 1]
SCRATCH = 2**26


@pytest.fixture
def x():
    return echoing((N,), cycle())


def _assert_shows(line, formula):
    """Through the view itself, and through a copy of its far end."""
    assert line.shape == (N,)
    assert [line.item(i) for i in FAR] == [formula(i) % PERIOD for i in FAR]
    assert lx.copy(line[-20:]).tolist() == [formula(i) % PERIOD for i in range(N - 20, N)]


@pytest.mark.operators("empty_like")
def test_empty_like_gives_each_element_its_own_memory(x):
    y = lx.empty_like(x)
    for value, position in enumerate(FAR):
        y[position] = value
    assert y.shape == (N,) and host(y)[FAR].tolist() == list(range(len(FAR)))


@pytest.mark.parametrize(
    ("make", "value"),
    [
        pytest.param(lx.zeros_like, 0, marks=pytest.mark.operators("zeros_like")),
        pytest.param(lx.ones_like, 1, marks=pytest.mark.operators("ones_like")),
        pytest.param(
            lambda x, out: lx.full_like(x, 77, out=out),
            77,
            marks=pytest.mark.operators("full_like"),
        ),
    ],
)
def test_a_like_array_is_filled_to_its_last_element(x, make, value):
    assert_repeats(make(x, out=poisoned((N,))), [value])


@pytest.mark.operators("eye")
def test_eye_has_its_ones_on_a_far_diagonal():
    square = host(lx.eye(SIDE, k=-1, out=poisoned((SIDE, SIDE))))
    assert np.all(np.diagonal(square, -1) == 1) and np.count_nonzero(square) == SIDE - 1
    del square
    row = lx.eye(1, N, EDGE + 5, lx.uint8)
    assert_follows(row, lambda i: i == EDGE + 5)


@pytest.mark.operators("linspace")
def test_linspace_ends_on_stop_and_never_falls():
    num = EDGE + 2**20
    y = lx.linspace(1, 2, num, out=lx.zeros((num,), lx.float16))
    assert_follows(y, lambda i: (1 + i / (num - 1)).astype(np.float16))
    assert (y.item(0), y.item(-1)) == (1, 2)
    ranks = host(y).view(np.int16)  # positive floats are in the order of their bits
    for start in range(0, num, 2**20):
        block = ranks[start : start + 2**20 + 1]
        assert np.all(block[1:] >= block[:-1])


@pytest.mark.operators("expand_dims", "squeeze")
def test_axes_of_extent_1_come_and_go_around_a_long_one(x):
    expanded = lx.expand_dims(x, (0, -1))
    assert expanded.shape == (1, N, 1)
    _assert_shows(expanded[0, :, 0], lambda i: i)
    _assert_shows(lx.squeeze(expanded), lambda i: i)


@pytest.mark.operators("flip")
def test_flip_starts_from_the_far_end(x):
    _assert_shows(lx.flip(x), lambda i: N - 1 - i)


@pytest.mark.operators("moveaxis", "matrix_transpose")
def test_a_long_axis_moves():
    pairs = echoing((1, N, 2), cycle())
    _assert_shows(lx.moveaxis(pairs, 1, 0)[:, 0, 1], lambda i: 2 * i + 1)
    _assert_shows(lx.matrix_transpose(pairs)[0, 1], lambda i: 2 * i + 1)


@pytest.mark.operators("ravel")
def test_ravel_views_a_long_line_and_copies_broken_rows(x):
    _assert_shows(lx.ravel(x[None]), lambda i: i)
    flat = lx.ravel(echoing((SIDE, SIDE), cycle())[:, 1:])
    assert_follows(flat, lambda i: (i + i // (SIDE - 1) + 1) % PERIOD)


@pytest.mark.operators("unstack")
def test_unstack_gives_long_parts():
    first, second = lx.unstack(echoing((2, N), cycle()))
    _assert_shows(first, lambda i: i)
    _assert_shows(second, lambda i: N + i)


@pytest.mark.operators("split")
def test_split_cuts_at_far_positions():
    x = echoing((2 * N,), cycle())
    _assert_shows(lx.split(x, 2)[1], lambda i: N + i)
    head, middle, tail = lx.split(x, lx.asarray([EDGE + 1, -8]))
    assert (head.size, tail.size) == (EDGE + 1, 8)
    _assert_shows(middle, lambda i: EDGE + 1 + i)


@pytest.mark.operators("broadcast_arrays", "meshgrid")
def test_a_long_vector_spans_a_grid(x):
    short = lx.asarray([5, 6])
    for along, across in (
        lx._operators.broadcast_arrays([x, short[:, None]]),
        lx._operators.meshgrid([x, short]),
    ):
        _assert_shows(along[1], lambda i: i)
        _assert_shows(across[1], lambda i: 6)


@pytest.mark.operators("diagonal", "trace")
def test_a_diagonal_reaches_far_elements(x):
    assert lx.diagonal(x[None], EDGE + 5).tolist() == [(EDGE + 5) % PERIOD]
    square = echoing((SIDE, SIDE), cycle())
    wanted = (np.arange(SIDE - 1) * (SIDE + 1) + SIDE) % PERIOD
    assert np.array_equal(host(lx.copy(lx.diagonal(square, -1))), wanted)
    assert lx.trace(square, -1).item() == wanted.sum()


@pytest.mark.operators("trace")
def test_trace_adds_up_more_than_2_to_the_32_matrices(x):
    stack = lx.broadcast_to(x[None, None], (3, 3, N))
    out = poisoned((N,))
    with scratch_below(SCRATCH):
        lx.trace(stack, out=out)
    assert_follows(out, lambda i: 3 * (i % PERIOD) % 256)


@pytest.mark.parametrize(
    ("keep", "is_kept"),
    [
        pytest.param(lx.tril, np.less_equal, marks=pytest.mark.operators("tril")),
        pytest.param(lx.triu, np.greater_equal, marks=pytest.mark.operators("triu")),
    ],
)
@pytest.mark.parametrize(("shape", "k"), [((SIDE, SIDE), -1), ((1, N), EDGE + 5)], ids=str)
def test_a_triangle_is_kept(keep, is_kept, shape, k):
    x, out = echoing(shape, cycle()), poisoned(shape)
    with scratch_below(SCRATCH):
        keep(x, k, out)
    assert_follows(out, lambda i: i % PERIOD * is_kept(i % shape[1] - i // shape[1], k))


@pytest.mark.operators("stack")
def test_stack_puts_a_long_array_after_another(x):
    y = host(lx.stack([x, x[::-1]], out=poisoned((2, N))))
    assert_repeats(y[0], cycle())
    assert_repeats(y[1], cycle(N)[::-1])


@pytest.mark.operators("roll")
def test_roll_shifts_further_than_2_to_the_32(x):
    y = host(lx.roll(x, EDGE + 5, out=poisoned((N,))))
    assert_repeats(y[: EDGE + 5], cycle(4))
    assert_repeats(y[EDGE + 5 :], cycle()[:4])


@pytest.mark.operators("tile")
def test_tile_fills_a_long_axis():
    count = N // PERIOD + 1
    y = lx.tile(lx.asarray(cycle().tolist(), lx.uint8), count, poisoned((count * PERIOD,)))
    assert_repeats(y, cycle())


@pytest.mark.operators("repeat")
def test_repeat_makes_a_long_axis_from_one_count():
    x = echoing((N // 1000 + 1,), cycle())
    assert_follows(lx.repeat(x, 1000, out=poisoned((1000 * x.size,))), lambda i: i // 1000 % PERIOD)


@pytest.mark.operators("repeat")
def test_repeat_takes_a_count_past_2_to_the_32():
    counts = [2, 0, EDGE + 1, 3, 0, 3]
    x, out = lx.arange(6, dtype=lx.uint8), poisoned((N,))
    with scratch_below(SCRATCH):
        lx.repeat(x, lx.asarray(counts), out=out)
    assert_follows(out, lambda i: np.searchsorted(np.cumsum(counts), i, "right"))


@pytest.mark.operators("repeat")
def test_repeat_takes_more_than_2_to_the_32_counts(x):
    counts = lx.zeros((N,), lx.uint8)
    host(counts)[FAR] = range(1, len(FAR) + 1)
    wanted = np.repeat(np.array(FAR) % PERIOD, range(1, len(FAR) + 1))
    assert lx.repeat(x, counts).tolist() == wanted.tolist()


@pytest.mark.operators("pad")
def test_pad_reflects_both_ends_of_a_long_axis(x):
    y = lx.pad(x, 3, 20, "reflect", out=poisoned((N + 23,)))
    assert_follows(y, lambda i: (N - 1 - abs(N - 1 - abs(i - 3))) % PERIOD)


@pytest.mark.operators("pad")
def test_pad_wraps_through_a_margin_past_2_to_the_32():
    x, out = echoing((PERIOD,), cycle()), poisoned((N + PERIOD + 3,))
    with scratch_below(SCRATCH):
        lx.pad(x, N, 3, "wrap", out=out)
    assert_repeats(out, cycle(-N))
