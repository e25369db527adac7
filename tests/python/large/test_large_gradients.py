"""Forward and backward passes over more than 2^32 elements."""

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
from pullbacks import WEIGHTS, assert_repeats_closely, halves, pulled_back, spanning, weight

VALUES = spanning(1, 3)
OTHERS = np.roll(VALUES, 50)
ODD = cycle() % 2 == 1
FAR = [3, EDGE // 2 + 1, EDGE + 5]
gradients = pytest.mark.gradients


@pytest.fixture(scope="module")
def x():
    return halves((N,), VALUES)


@pytest.fixture(scope="module")
def other():
    return halves((N,), OTHERS)


def assert_only(gradient, positions, values):
    flat = host(gradient).reshape(-1)
    assert flat[positions].tolist() == list(values)
    assert np.count_nonzero(flat.view(np.uint16)) == len(positions)


ELEMENTWISE = {
    "add": (lambda x, other: x + other, WEIGHTS),
    "subtract": (lambda x, other: other - x, -WEIGHTS),
    "multiply": (lambda x, other: x * other, WEIGHTS * OTHERS),
    "divide": (lambda x, other: other / x, -WEIGHTS * OTHERS / VALUES**2),
    "where": (
        lambda x, other: lx.where(echoing((N,), ODD.view(np.uint8)), x, other),
        WEIGHTS * ODD,
    ),
    "copy": (lambda x, other: lx.copy(x), WEIGHTS),
    "to_device": (lambda x, other: lx.to_device(x, x.device), WEIGHTS),
    "evaluate": (lambda x, other: lx.evaluate(x), WEIGHTS),
    "lazy": (lambda x, other: lx.lazy(x), WEIGHTS),
    "reshape": (lambda x, other: lx.reshape(x, (5, -1)), WEIGHTS),
    "transpose": (lambda x, other: lx.transpose(x[:, None]), WEIGHTS),
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=gradients(name)) for name in ELEMENTWISE]
)
def test_each_element_gets_its_own_gradient(x, other, name):
    function, wanted = ELEMENTWISE[name]
    (dx,) = pulled_back(lambda x: function(x, other), x)
    assert_repeats_closely(dx, wanted)


@gradients("astype")
@pytest.mark.usefixtures("spilling")
def test_a_gradient_returns_to_the_dtype_of_its_input(x):
    x = lx.track(x)  # the result, its gradient and that of x take 24 GiB
    (dx,) = lx.grad(lx.astype(x, lx.bfloat16), [x], halves((N,), WEIGHTS))
    assert_repeats_closely(dx, WEIGHTS, 2**-8)


@gradients("broadcast_to")
def test_a_broadcast_row_gets_the_sum_of_its_copies():
    rows = N // PERIOD + 1
    (dx,) = pulled_back(
        lambda x: lx.broadcast_to(x, (rows, PERIOD)), lx.ones((PERIOD,), lx.float32)
    )
    assert host(dx).tolist() == (WEIGHTS * rows).astype(np.float32).tolist()


@gradients("concat")
def test_each_part_of_a_concatenation_gets_its_own_stretch(x):
    long, short = pulled_back(lambda *parts: lx.concat(parts), x, x[:3])
    assert_repeats_closely(long, WEIGHTS, 0)
    assert short.tolist() == weight(N + np.arange(3)).tolist()


@gradients("slice")
def test_a_slice_leaves_zeros_between_its_elements(x):
    (dx,) = pulled_back(lambda x: x[::-2], x)
    assert_follows(dx, lambda i: weight((N - 1 - i) // 2) * (i % 2 == 0))


@gradients("take", "take_along_axis", "index_select")
@pytest.mark.parametrize("pick", [lx.take, lx.take_along_axis, lx.Array.__getitem__])
def test_a_few_picks_add_up_at_far_indices(x, pick):
    (dx,) = pulled_back(lambda x: pick(x, lx.asarray([*FAR, FAR[-1] - N])), x)
    assert_only(dx, FAR, [WEIGHTS[0], WEIGHTS[1], WEIGHTS[2] + WEIGHTS[3]])


@gradients("mask_select")
def test_a_mask_spreads_more_gradients_than_32_bits_count(x):
    mask = lx.ones((N,), lx.bool)
    mask[1] = False
    (dx,) = pulled_back(lambda x: x[mask], x)
    assert_follows(dx, lambda i: weight(i - (i > 1)) * (i != 1))


@gradients("insert")
def test_insert_hands_each_gradient_back_to_its_source(x):
    dx, dvalues = pulled_back(
        lambda x, values: lx.insert(x, lx.asarray(FAR[::-1]), values), x, x[:3]
    )
    assert_follows(dx, lambda i: weight(i + np.searchsorted(FAR, i, side="right")))
    assert dvalues.tolist() == weight(FAR + np.arange(3))[::-1].tolist()


@gradients("delete")
def test_deleted_elements_get_zeros(x):
    (dx,) = pulled_back(lambda x: lx.delete(x, lx.asarray(FAR)), x)
    assert_follows(dx, lambda i: weight(i - np.searchsorted(FAR, i)) * ~np.isin(i, FAR))


@pytest.mark.operators("track", "grad", "detach")
@gradients("sum")
def test_the_gradient_of_a_sum_takes_no_memory(x):
    x = lx.track(x)
    with scratch_below(2**26):
        (dx,) = lx.grad(3 * lx.sum(x) + lx.sum(lx.detach(x)), [x])
    assert (dx.shape, dx.item(0), dx.item(-1)) == ((N,), 3, 3)
    assert lx.detach(x).item(-1) == VALUES[(N - 1) % PERIOD]


@gradients("mean")
def test_a_mean_shares_its_gradient_among_the_elements_present(x):
    x = lx.track(x)
    present = N - len(range(0, N, PERIOD))
    (dx,) = lx.grad(lx.mean(x, skip=VALUES[0]), [x], lx.asarray(5.0 * present))
    assert_repeats_closely(dx, 5 * (cycle() != 0))


@gradients("min", "max")
@pytest.mark.parametrize(("extreme", "planted"), [(lx.min, -1), (lx.max, 1)])
def test_the_first_extreme_gets_the_gradient(extreme, planted):
    x = lx.zeros((N,), lx.float16)
    x[EDGE + 2 :: 3] = planted
    assert_only(*pulled_back(extreme, x), [EDGE + 2], WEIGHTS[:1])


@pytest.mark.primitive
@gradients("cumsum")
def test_the_gradient_of_cumsum_runs_backward():
    x = lx.track(halves((N, 1), VALUES))
    steps = cycle() - np.float64(PERIOD // 2)  # a period adds up to 0, so float16 holds every total
    (dx,) = lx.grad(lx.cumsum(x, axis=0, dtype=lx.float16), [x], halves((N, 1), steps))
    before = np.cumsum(steps) - steps
    assert_repeats(
        host(dx).view(np.uint16), (before[N % PERIOD] - before).astype(np.float16).view(np.uint16)
    )


@gradients("topk")
def test_topk_sends_its_gradient_to_far_indices():
    x = lx.zeros((N,), lx.float16)
    x[lx.asarray(FAR)] = lx.asarray([1.0, 2.0, 3.0])
    assert_only(*pulled_back(lambda x: lx.topk(x, 3)[0], x), FAR, WEIGHTS[2::-1])


@gradients("sort")
def test_sort_sends_each_gradient_back_to_where_its_element_was():
    row = np.tile(OTHERS, 256)
    (dx,) = pulled_back(lx.sort, halves((N // row.size + 1, row.size), OTHERS))
    assert_repeats_closely(dx, weight(np.argsort(np.argsort(row, kind="stable"))), 0)
