"""Views, copies and indexing, at offsets past 2^32."""

import longaxis as lx
import numpy as np
import pytest
from huge import (
    EDGE,
    PERIOD,
    SEAMS,
    N,
    assert_follows,
    assert_repeats,
    cycle,
    filled,
    host,
    periodic,
    poisoned,
    probes,
    repeating,
    scratch_below,
)

FAR = [0, 7, 2**31 - 1, 2**31, EDGE - 1, EDGE, EDGE + 5, N - 1]


def _at(positions):
    return [position % PERIOD for position in positions]


@pytest.mark.main_job
@pytest.mark.operators("slice")
def test_slice_takes_far_bounds_and_long_steps(x):
    assert (x.size, x.item(EDGE + 5), x.item(-N)) == (4_294_967_305, 128, 0)
    for seam in SEAMS:
        for part in (slice(seam - 2, seam + 2), slice(seam + 2, seam - 2, -1)):
            assert x[part].tolist() == _at(range(N)[part])
    for part in (slice(1, None, EDGE + 1), slice(None, None, -(2**31)), slice(-EDGE - 3, 9)):
        assert lx.copy(x[part]).tolist() == _at(range(N)[part])
    assert x[::-1].shape == (N,) and x[::-1].item(EDGE + 1) == 7


@pytest.mark.operators("assign")
def test_assign_writes_its_part_and_no_more(x):
    y = filled((N,), 255)
    y[2:-2] = x[4:]
    assert_repeats(host(y)[2:-2], cycle(4))
    y[1 :: EDGE + 6] = 254
    assert host(y)[[0, 1, -2, -1]].tolist() == [255, 254, 254, 255]


@pytest.mark.operators("reshape")
def test_reshape_views_and_copies(x):
    rows = lx.reshape(x[:-1], (2, -1))
    assert rows.shape == (2, 2**31 + 4) and rows.item(1, -1) == (N - 2) % PERIOD
    flat = lx.reshape(rows[:, 1:], -1)
    assert flat.shape == (N - 3,)
    assert_repeats(host(flat)[: 2**31 + 3], cycle(1))
    assert_repeats(host(flat)[2**31 + 3 :], cycle(2**31 + 5))


@pytest.mark.operators("transpose", "copy")
@pytest.mark.parametrize("shape", [(65_537, 65_539), (2**22 + 1, 3)], ids=str)
@pytest.mark.primitive
def test_a_transpose_is_copied(shape):
    rows, columns = shape
    y = lx.copy(lx.transpose(periodic(shape)), out=poisoned((columns, rows)))
    assert_follows(y, lambda i: (i % rows * columns + i // rows) % PERIOD)


@pytest.mark.operators("copy")
def test_copy_runs_forwards_and_backwards(x):
    out = poisoned((N,))
    assert_repeats(lx.copy(x, out=out), cycle())
    assert_repeats(lx.copy(x[::-1], out=out), cycle(N)[::-1])


@pytest.mark.operators("to_device")
def test_to_device_views_what_is_already_there(x):
    """The copies between devices are in ../large_device."""
    with scratch_below(2**24):
        y = lx.to_device(x[::-1], x.device)
    assert (y.shape, y.strides, y.item(EDGE + 1)) == ((N,), (-1,), 7)
    y[1] = 255
    assert host(x)[N - 2] == 255


@pytest.mark.operators("broadcast_to")
def test_broadcast_to_repeats_a_row():
    rows = EDGE // PERIOD + 2
    view = lx.broadcast_to(periodic(PERIOD), (rows, PERIOD))
    assert view.size > EDGE and view.strides == (0, 1)
    assert_repeats(lx.copy(view, out=poisoned(view.shape)), cycle())


@pytest.mark.operators("concat")
def test_concat_puts_the_seam_at_the_right_row():
    parts = [filled((6500, 524_288), 1), filled((4500, 524_288), 2)]
    y = lx.concat(parts, out=poisoned((11_000, 524_288)))
    assert_repeats(host(y)[:6500], [1])
    assert_repeats(host(y)[6500:], [2])
    assert lx.sum(y).item() == 8_126_464_000


@pytest.mark.operators("concat")
def test_concat_starts_a_part_past_the_edge(x):
    y = lx.concat([x, x[100:200]], out=poisoned((N + 100,)))
    assert_repeats(host(y)[:N], cycle())
    assert host(y)[N:].tolist() == list(range(100, 200))


@pytest.mark.operators("take")
@pytest.mark.primitive
def test_take_reads_far_indices_and_writes_a_long_result(x):
    positions = probes(N)
    for indices in (positions, positions - N):
        assert np.array_equal(host(lx.take(x, lx.from_dlpack(indices))), positions % PERIOD)
    rows = lx.reshape(x[:-1], (2, -1))
    y = lx.take(rows, lx.asarray([1, 0]), axis=0, out=poisoned(rows.shape))
    assert_repeats(host(y)[0], cycle(2**31 + 4))
    assert_repeats(host(y)[1], cycle())


@pytest.mark.operators("scatter_add")
@pytest.mark.primitive
def test_scatter_add_counts_repeats_at_far_indices(x):
    lx.scatter_add(x, lx.asarray([EDGE + 5, 2**31, EDGE + 5, -1]), 2)
    lx.scatter_add(x, lx.asarray([EDGE, EDGE]), 100, saturate=True)
    changed = [EDGE + 5, 2**31, N - 1, EDGE]
    assert host(x)[changed].tolist() == [128 + 4, 187 + 2, 131 + 2, 255]
    host(x)[changed] = _at(changed)
    assert_repeats(x, cycle())


@pytest.mark.operators("scatter_add")
def test_scatter_add_takes_more_indices_than_32_bits_count(x):
    counts = lx.zeros((PERIOD,), lx.int64)
    with scratch_below(2**26):
        lx.scatter_add(counts, x, 1)
    assert counts.tolist() == [len(range(value, N, PERIOD)) for value in range(PERIOD)]


def _all_but(position):
    mask = filled((N,), True, lx.bool)
    host(mask)[position] = False
    return mask


@pytest.mark.operators("mask_select")
@pytest.mark.primitive
def test_mask_select_keeps_more_than_32_bits_count(x):
    y = lx.mask_select(x, _all_but([3, EDGE + 2]), out=poisoned((N - 2,)))
    assert host(y)[:3].tolist() == [0, 1, 2]
    assert_repeats(host(y)[3 : EDGE + 1], cycle(4))
    assert host(y)[EDGE + 1 :].tolist() == _at(range(EDGE + 3, N))


@pytest.mark.operators("mask_assign")
@pytest.mark.primitive
def test_mask_assign_uses_more_values_than_32_bits_count(x):
    y = filled((N,), 255)
    lx.mask_assign(y, _all_but([0, EDGE + 2]), x[:-2])
    assert host(y)[[0, EDGE + 2]].tolist() == [255, 255]
    assert_repeats(host(y)[1 : EDGE + 2], cycle())
    assert host(y)[EDGE + 3 :].tolist() == _at(range(EDGE + 1, N - 2))


@pytest.mark.operators("nonzero")
@pytest.mark.primitive
def test_nonzero_gives_far_indices():
    x = repeating((N,), [0])
    host(x)[FAR] = 1
    assert lx.nonzero(x)[0].tolist() == FAR
    rows, columns = lx.nonzero(lx.reshape(x, (5, -1)))
    assert list(zip(rows.tolist(), columns.tolist(), strict=True)) == [
        divmod(i, N // 5) for i in FAR
    ]


@pytest.mark.operators("slice")
def test_dlpack_carries_long_extents_and_strides(x):
    theirs = np.from_dlpack(x[1 :: EDGE + 1])
    assert theirs.strides == (EDGE + 1,) and theirs.tolist() == _at([1, EDGE + 2])
    ours = lx.from_dlpack(host(x)[::-1])
    assert ours.shape == (N,) and ours.item(EDGE + 1) == 7
