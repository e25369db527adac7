"""Arrays of indices that reach past 2^32, and more of them than 32 bits count."""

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
    probes,
    scratch_below,
)
from pullbacks import WEIGHTS, pulled_back

FAR = [7, EDGE // 2, EDGE, EDGE + 5]
SIDE = int(EDGE**0.5) + 1
TABLE = (np.arange(PERIOD * PERIOD) * 7 % 241).astype(np.uint8).reshape(PERIOD, PERIOD)
operators, gradients = pytest.mark.operators, pytest.mark.gradients


def assert_only(x, expected):
    """`expected` has the value at each flat position that is not 0."""
    flat = host(x).reshape(-1)
    assert flat[list(expected)].tolist() == list(expected.values())
    assert np.count_nonzero(flat) == len(expected)


@pytest.mark.primitive
@operators("take_along_axis")
def test_take_along_axis_reads_other_far_indices_on_each_line():
    rows = np.stack([probes(N), probes(N)[::-1]], axis=1)
    y = lx.take_along_axis(echoing((N, 2), cycle()), lx.from_dlpack(rows - [0, N]), axis=0)
    assert np.array_equal(host(y), (2 * rows + [0, 1]) % PERIOD)


@operators("take_along_axis")
def test_take_along_axis_writes_a_long_result():
    shape = (2, N // 2 + 1)
    y = lx.take_along_axis(lx.from_dlpack(TABLE[:2]), echoing(shape, cycle()), out=poisoned(shape))
    for row in range(2):
        assert_repeats(host(y)[row], TABLE[row][cycle(row * shape[1])])


@operators("scatter")
def test_scatter_keeps_the_last_value_at_far_indices():
    x = lx.zeros((N,), lx.uint8)
    lx.scatter(x, lx.asarray([*FAR, EDGE - N]), lx.arange(1, 6))
    assert_only(x, dict(zip(FAR, [1, 2, 5, 4], strict=True)))


@pytest.mark.parametrize(
    ("name", "repeated"),
    [
        pytest.param(name, repeated, marks=[operators(name), *marks])
        for name, repeated, marks in [
            ("scatter_along_axis", 5, [pytest.mark.primitive]),
            ("scatter_add_along_axis", 1 + 5, []),
            ("index_assign", 5, []),
            ("index_add", 1 + 5, []),
        ]
    ],
)
def test_each_column_is_written_at_far_rows_of_its_own(name, repeated):
    x = lx.zeros((N, 2), lx.uint8)
    rows = lx.asarray([[EDGE + 5, 7], [EDGE // 2, EDGE], [EDGE + 5 - N, -1]])
    values = lx.reshape(lx.arange(1, 7, dtype=lx.uint8), (3, 2))
    if name.startswith("index"):
        getattr(lx, name)(x, [rows, lx.arange(2)], values)
    else:
        getattr(lx, name)(x, rows, values, axis=0)
    assert_only(x, {2 * EDGE + 10: repeated, 15: 2, EDGE: 3, 2 * EDGE + 1: 4, 2 * N - 1: 6})


@operators("index_select")
def test_index_select_reads_far_rows():
    rows = probes(N)
    indices = [lx.from_dlpack(rows), lx.from_dlpack(rows % 2)]
    y = lx.index_select(echoing((N, 2), cycle()), indices)
    assert np.array_equal(host(y), (2 * rows + rows % 2) % PERIOD)


@operators("index_select")
def test_index_select_broadcasts_its_indices_without_storing_them():
    indices = [echoing((SIDE, 1), cycle()), echoing((SIDE,), cycle(3))]
    out = poisoned((SIDE, SIDE))
    with scratch_below(2**27):
        lx.index_select(lx.from_dlpack(TABLE), indices, out=out)
    assert_follows(out, lambda i: TABLE[i // SIDE % PERIOD, (i % SIDE + 3) % PERIOD])


@operators("ravel_multi_index")
def test_ravel_multi_index_reads_more_coordinates_than_32_bits_count():
    count, shape = N // 5 + 2, (300,) * 5
    flat = lx.ravel_multi_index(echoing((5, count), cycle()), shape)
    assert_repeats(flat, np.ravel_multi_index([cycle(row * count) for row in range(5)], shape))


@pytest.mark.exhaustive
@operators("unravel_index")
def test_unravel_index_writes_more_coordinates_than_32_bits_count(path):
    count, shape = N // 2 + 1, (3, 2**40 + 1)
    positions = cycle() * np.int64(2**33 + 12_345)
    np.lib.format.open_memmap(path, "w+", np.int64, (2, count))
    out = lx.unravel_index(echoing((count,), positions), shape, out=lx.load(path, mmap="r+"))
    rows = np.array(np.unravel_index(positions, shape))
    assert_follows(out, lambda i: rows[i // count, i % count % PERIOD])


@operators("one_hot")
def test_one_hot_has_a_long_axis():
    assert_only(lx.one_hot(lx.asarray([EDGE + 5, -2]), N, lx.uint8), {EDGE + 5: 1, 2 * N - 2: 1})


@pytest.mark.parametrize(
    "pick",
    [
        pytest.param(lx.take_along_axis, marks=gradients("take_along_axis")),
        pytest.param(lambda x, i: lx.index_select(x, [i]), marks=gradients("index_select")),
    ],
)
def test_the_gradients_of_repeated_picks_do_not_saturate(pick):
    (dx,) = pulled_back(lambda x: pick(x, echoing((N,), cycle())), lx.ones((PERIOD,), lx.float32))
    counts = np.array([len(range(value, N, PERIOD)) for value in range(PERIOD)])
    assert np.array_equal(host(dx), (WEIGHTS * counts).astype(np.float32))
