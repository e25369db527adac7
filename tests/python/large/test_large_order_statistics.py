"""Searches, quantiles, histograms and sets of more than 2^32 elements."""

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
    scratch_below,
)
from pullbacks import WEIGHTS, halves

operators, gradients = pytest.mark.operators, pytest.mark.gradients
# How often each place of the period comes in N elements.
TIMES = np.array([len(range(place, N, PERIOD)) for place in range(PERIOD)])


def mostly(common, rare):
    """A period that has one value at all places but the eighth, and a length to repeat it to.

    That value alone then comes more than 2^32 times.
    """
    period = np.full(PERIOD, common, np.uint8)
    period[7] = rare
    length = EDGE + EDGE // 128
    rarely = len(range(7, length, PERIOD))
    assert length - rarely > EDGE
    return echoing((length,), period), length - rarely, rarely


@pytest.mark.primitive
@operators("searchsorted")
def test_searchsorted_finds_far_places():
    x = lx.zeros((N,), lx.uint8)
    host(x)[EDGE + 1 :] = [1, 1, 1, 4, 4, 9, 9, 9]
    places = [0, EDGE + 1, EDGE + 4, EDGE + 6, N]
    for dtype in (lx.uint8, lx.float64):
        assert lx.searchsorted(x, lx.asarray([0, 1, 4, 9, 10], dtype)).tolist() == places
        assert lx.searchsorted(x, lx.asarray([0, 3, 4, 9], dtype), "right").tolist() == places[1:]


@pytest.mark.primitive
@operators("quantile")
def test_quantile_tells_neighbouring_far_ranks_apart():
    x, commonly, _ = mostly(3, 200)
    q = lx.asarray([(commonly - 1.5) / (x.size - 1), (commonly - 0.75) / (x.size - 1), 1])
    with scratch_below(2**25):
        found = lx.quantile(x, q)
    assert found.tolist() == pytest.approx([3, 3 + 197 / 4, 200], abs=1e-3)


@operators("median")
def test_median_of_a_long_axis_needs_little_scratch():
    values = np.sqrt(cycle(100), dtype=np.float32)
    order = np.argsort(values)
    wanted = values[order][np.searchsorted(np.cumsum(TIMES[order]), N // 2, "right")]
    x = echoing((N, 1), values)
    with scratch_below(2**25):
        assert lx.median(x, 0).tolist() == [wanted]


@operators("median")
def test_median_of_many_short_lines():
    lines = EDGE // 255 + 3
    wanted = np.median(np.tile(cycle(), 255).reshape(PERIOD, 255), 1)
    assert_repeats(lx.median(echoing((lines, 255), cycle()), 1), wanted)


@pytest.mark.primitive
@operators("bincount")
def test_bincount_counts_past_2_to_the_32():
    x, commonly, rarely = mostly(3, 1)
    with scratch_below(2**25):
        assert lx.bincount(x).tolist() == [0, rarely, 0, commonly]


@operators("histogram")
def test_histogram_adds_the_weights_of_far_elements():
    x, weights = echoing((N,), cycle().astype(np.float32)), echoing((N,), cycle(7))
    wanted = np.histogram(cycle(), 8, (10, 210), weights=TIMES * cycle(7))
    with scratch_below(2**25):
        counts, edges = lx.histogram(x, 8, 10, 210, weights)
    assert (counts.tolist(), edges.tolist()) == (wanted[0].tolist(), wanted[1].tolist())


@operators("isin")
def test_isin_marks_far_elements():
    found = lx.isin(echoing((N,), cycle()), lx.asarray([300, 7, 128, 250]))
    assert_repeats(found, np.isin(cycle(), [7, 128, 250]))


@operators("unique_values")
def test_unique_values_sees_a_far_element(x):
    host(x)[EDGE + 5] = 254
    with scratch_below(2**25):
        assert lx.unique_values(x).tolist() == [*range(PERIOD), 254]


@operators("unique_counts")
def test_unique_counts_pass_2_to_the_32():
    x, commonly, rarely = mostly(200, 1)
    with scratch_below(2**25):
        values, counts = lx.unique_counts(x)
    assert (values.tolist(), counts.tolist()) == ([1, 200], [rarely, commonly])


def _inverse_file(path):
    np.lib.format.open_memmap(path, "w+", np.int64, (N,))
    return lx.load(path, mmap="r+")


@pytest.mark.exhaustive
@operators("unique_inverse")
def test_unique_inverse_goes_into_a_file(path):
    x = echoing((N,), 255 - cycle())
    values, inverse = lx._operators.unique_inverse(x, out_inverse_indices=_inverse_file(path))
    assert values.tolist() == list(range(5, 256))
    assert_follows(inverse, lambda i: PERIOD - 1 - i % PERIOD)


@pytest.mark.exhaustive
@operators("unique_all")
def test_unique_all_gives_a_far_first_position(x, path):
    far = EDGE + 5
    host(x)[far] = 254
    values, first, inverse, counts = lx._operators.unique_all(
        x, out_inverse_indices=_inverse_file(path)
    )
    assert (values.tolist(), first.tolist()) == ([*range(PERIOD), 254], [*range(PERIOD), far])
    assert counts.tolist() == [*(TIMES - (cycle() == far % PERIOD)), 1]
    assert_follows(inverse, lambda i: np.where(i == far, PERIOD, i % PERIOD))


@pytest.mark.parametrize(
    ("function", "q"),
    [
        pytest.param(lx.median, 0.5, marks=gradients("median")),
        pytest.param(
            lambda x: lx.quantile(x, 0.9, None, "lower"), 0.9, marks=gradients("quantile")
        ),
    ],
)
def test_the_elements_at_a_quantile_share_its_gradient(function, q):
    x = lx.track(halves((N,), cycle()))
    y = function(x)
    chosen = np.searchsorted(np.cumsum(TIMES), int(q * (N - 1)), "right")
    (dx,) = lx.grad(y, [x], lx.full((), 4096.0, y.dtype))
    assert y.item() == chosen
    assert_repeats(dx, np.where(cycle() == chosen, 4096 / TIMES, 0).astype(np.float16))


@pytest.mark.parametrize(
    ("function", "bins"),
    [
        pytest.param(lx.bincount, cycle(), marks=gradients("bincount")),
        pytest.param(
            lambda x, weights: lx.histogram(x, 2, 0, 250, weights)[0],
            cycle() >= 125,
            marks=gradients("histogram"),
        ),
    ],
)
def test_each_weight_gets_the_gradient_of_its_bin(function, bins):
    weights = lx.track(halves((N,), cycle(3)))
    y = function(echoing((N,), cycle()), weights)
    assert y.tolist() == np.bincount(bins, TIMES * cycle(3)).tolist()
    (dw,) = lx.grad(y, [weights], lx.asarray(WEIGHTS[: y.size].tolist()))
    assert_repeats(dw, WEIGHTS[bins.astype(np.int64)])
