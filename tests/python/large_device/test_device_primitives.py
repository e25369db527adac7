"""Each primitive of a device, with answers on both sides of 2^31 and 2^32."""

import importlib
import re
from ctypes import c_int64
from pathlib import Path

import longaxis as lx
import numpy as np
import pytest
from longaxis._library import check, library
from windows import (
    COLUMNS,
    EDGE,
    FAR,
    HALF,
    PERIOD,
    ROWS,
    N,
    as_mask,
    assert_follows,
    blank,
    download,
    periodic_sum,
    planted,
    vector,
)

primitives = pytest.mark.primitives
NONZERO = N - len(range(0, N, PERIOD))
PEAKS = [252, 255, 251, 253, 255, 254]  # for the positions in FAR, and above the periodic fill


def test_every_primitive_has_a_case():
    interface = (Path(__file__).parents[3] / "core/backend/backend.h").read_text()
    declared = set(re.findall(r"virtual void (\w+)\([^;]*(?:Array|Lines)\b", interface))
    modules = [importlib.import_module(file.stem) for file in Path(__file__).parent.glob("test_*")]
    tests = [
        test for each in modules for name, test in vars(each).items() if name.startswith("test_")
    ]
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", [])]
    assert declared and declared <= {
        name for mark in marks if mark.name == "primitives" for name in mark.args
    }


@primitives("transfer")
def test_a_whole_array_goes_up_and_comes_down(x):
    assert_follows(x, lambda i: i % PERIOD)
    host = np.from_dlpack(lx.to_device(x, lx.Device("cpu")))
    block = np.tile(np.arange(PERIOD, dtype=np.uint8), 4096)
    assert host.shape == (N,)
    for start in range(0, N, block.size):
        assert np.array_equal(host[start : start + block.size], block[: N - start]), start


def test_far_elements_and_ranges_are_read_and_written(x):
    assert [x.item(position) for position in FAR] == [position % PERIOD for position in FAR]
    assert download(x[1::HALF]).tolist() == [i % PERIOD for i in range(1, N, HALF)]
    y, buffer = blank((N,)), bytes(range(1, 5))
    for edge in (HALF, EDGE):
        check(library.lx_write(y.handle, 0, c_int64(edge - 2), c_int64(4), buffer))
    assert_follows(y, lambda i: (i + 3) % HALF * ((i + 2) % HALF < 4) * (i > 2))


@primitives("generate")
def test_a_draw_depends_on_the_whole_position(x):
    def on_the_cpu(positions):
        offset = int(positions[0])
        return download(lx.bernoulli(positions.shape, seed=1, offset=offset))

    assert_follows(lx.bernoulli((N,), seed=1, out=blank((N,), lx.bool)), on_the_cpu)


@primitives("copy")
def test_a_copy_runs_backwards(x):
    assert_follows(lx.copy(x[::-1], out=blank((N,))), lambda i: (N - 1 - i) % PERIOD)


@pytest.mark.exhaustive
@primitives("copy")
def test_a_transpose_is_copied(x):
    y = lx.copy(lx.reshape(x, (ROWS, COLUMNS)).T, out=blank((COLUMNS, ROWS)))
    assert_follows(y, lambda i: (i % ROWS * COLUMNS + i // ROWS) % PERIOD)


@primitives("map")
def test_two_arrays_are_added(x):
    assert_follows(lx.add(x, x, out=blank((N,))), lambda i: i % PERIOD * 2 % 256)


@primitives("reduce")
def test_a_sum_counts_every_element_once(x):
    assert lx.sum(x).item() == periodic_sum(N)


@pytest.mark.exhaustive
@primitives("reduce")
def test_columns_are_summed_down_to_the_last_row(x):
    firsts = np.arange(ROWS) * COLUMNS
    sums = np.array([((firsts + column) % PERIOD).sum() for column in range(PERIOD)])
    found = download(lx.sum(lx.reshape(x, (ROWS, COLUMNS)), axis=0))
    assert np.array_equal(found, sums[np.arange(COLUMNS) % PERIOD])


@primitives("reduce")
def test_argmax_gives_the_first_of_two_far_peaks(x):
    first = (EDGE + N) // 2
    with planted(x, [HALF - 1, HALF, EDGE - 1, first, N - 2], [254, 254, 254, 255, 255]):
        assert lx.argmax(x).item() == first


@primitives("scan")
def test_a_running_sum_carries_across_the_edges(x):
    assert_follows(lx.cumsum(x, out=blank((N,))), lambda i: periodic_sum(i + 1) % 256)


@primitives("topk")
def test_topk_gives_far_indices_and_breaks_ties_by_them(x):
    with planted(x, FAR, PEAKS):
        values, indices = lx.topk(x, len(FAR) + 2)
    assert values.tolist() == [255, 255, 254, 253, 252, 251, 250, 250]
    assert indices.tolist() == [HALF - 1, EDGE, N - 2, EDGE - 1, 7, HALF, 250, 501]


@pytest.mark.exhaustive
def test_a_deferred_result_is_ranked_past_the_edge(x):
    with planted(x, FAR, PEAKS):
        values, indices = lx.topk(x * -0.5, 4, largest=False)
    assert values.tolist() == [-127.5, -127.5, -127, -126.5]
    assert indices.tolist() == [HALF - 1, EDGE, N - 2, EDGE - 1]


@pytest.mark.exhaustive
@primitives("sort", "nth")
def test_short_rows_are_ordered_past_the_edge(x):
    rows = lx.reshape(x[: N - N % PERIOD], (-1, PERIOD))
    assert_follows(lx.sort(rows, descending=True), lambda i: PERIOD - 1 - i % PERIOD)
    assert set(download(lx.median(rows, axis=1)[-1000:])) == {PERIOD // 2}


@primitives("topk_mask")
def test_topk_mask_cuts_a_run_of_ties_past_the_edge(x):
    last = EDGE + (N - EDGE) // 2
    k = len(range(0, last, PERIOD))
    mask = lx.topk_mask(x, k, largest=False, out=blank((N,), lx.bool))
    assert_follows(mask, lambda i: (i % PERIOD == 0) & (i < last), last)


@primitives("sort")
def test_sort_keeps_the_count_of_each_value(x):
    ends = np.cumsum([len(range(value, N, PERIOD)) for value in range(PERIOD)])
    y = lx.sort(x, out=blank((N,)))
    assert_follows(y, lambda i: np.searchsorted(ends, i, side="right"), *ends.tolist())


@primitives("gather")
def test_take_reads_far_indices(x):
    for indices in (FAR, [position - N for position in FAR]):
        assert lx.take(x, vector(indices)).tolist() == [position % PERIOD for position in FAR]


@pytest.mark.exhaustive
@primitives("gather")
def test_take_writes_a_long_result(x):
    y = lx.take(lx.reshape(x, (2, -1)), vector([1, 0]), axis=0, out=blank((2, N // 2)))
    assert_follows(y, lambda i: (i + N // 2) % N % PERIOD, N // 2)


@primitives("scatter")
def test_scatter_add_counts_repeats_at_far_indices(x):
    y = blank((N,))
    lx.scatter_add(y, vector([*FAR, EDGE, HALF - N, EDGE]), 2)
    assert_follows(y, lambda i: 2 * np.isin(i, FAR) + 2 * (i == HALF) + 4 * (i == EDGE))


@primitives("compact")
def test_mask_select_reaches_far_positions(x):
    mask = blank((N,), lx.bool)
    lx.scatter(mask, vector(FAR), True)
    assert lx.mask_select(x, mask).tolist() == [position % PERIOD for position in FAR]


@pytest.mark.exhaustive
@primitives("compact")
def test_mask_select_keeps_more_than_32_bits_count(x):
    y = lx.mask_select(x, as_mask(x), out=blank((NONZERO,)))
    assert_follows(y, lambda i: i % (PERIOD - 1) + 1)


@primitives("expand")
def test_mask_assign_reaches_far_positions(x):
    y, mask = blank((N,)), blank((N,), lx.bool)
    lx.scatter(mask, vector(FAR), True)
    lx.mask_assign(y, mask, x[1 : 1 + len(FAR)])
    assert_follows(y, lambda i: np.isin(i, FAR) * (1 + np.searchsorted(FAR, i)))


@pytest.mark.exhaustive
@primitives("expand")
def test_mask_assign_uses_more_values_than_32_bits_count(x):
    y = blank((N,))
    lx.mask_assign(y, as_mask(x), x[:NONZERO])
    assert_follows(y, lambda i: (i - i // PERIOD - 1) % PERIOD * (i % PERIOD != 0))


@primitives("locate")
def test_nonzero_gives_far_indices(x):
    y = blank((N,), lx.bool)
    for position in FAR:
        y[position] = True
    assert lx.nonzero(y)[0].tolist() == FAR


@primitives("insert")
def test_insert_shifts_each_run_by_its_own_count(x):
    y = lx.insert(x, vector(FAR[::-1]), 255, out=blank((N + len(FAR),)))
    landed = np.array(FAR) + np.arange(len(FAR))
    assert_follows(
        y, lambda i: np.where(np.isin(i, landed), 255, (i - np.searchsorted(landed, i)) % PERIOD)
    )


@primitives("repeat")
def test_repeat_fills_a_run_that_ends_past_2_to_the_32(x):
    counts = [2, 0, N - 5, 3]
    y = lx.repeat(x[1:5], vector(counts), out=blank((N,)))
    assert_follows(y, lambda i: 1 + np.searchsorted(np.cumsum(counts), i, side="right"))


@primitives("remove")
def test_delete_shifts_each_run_by_its_own_count(x):
    y = lx.delete(x, vector(FAR[::-1]), out=blank((N - len(FAR),)))
    gaps = np.array(FAR) - np.arange(len(FAR))
    assert_follows(y, lambda i: (i + np.searchsorted(gaps, i, side="right")) % PERIOD)
