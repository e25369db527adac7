"""What the tape records, keeps and refuses."""

import os
import threading

import longaxis as lx
import pytest
from expectations import refused

INVALID = lx.Status.INVALID_ARGUMENT


@pytest.fixture
def x():
    return lx.track(lx.asarray([1.0, 2.0, 3.0]))


def gradient(y, x):
    return lx.grad(y, [x])[0].tolist()


def test_gradients_add_up_over_every_path(x):
    square = x * x
    y = lx.sum(square * x + square - x[::-1] / 2)
    assert gradient(y, x) == [3 * v**2 + 2 * v - 0.5 for v in (1, 2, 3)]
    assert gradient(y, square) == [2, 3, 4]
    assert gradient(y, y) == 1


def test_an_input_that_y_does_not_depend_on_gets_zeros(x):
    other = lx.track(lx.ones((2,), lx.float16))
    dx, unused = lx.grad(lx.sum(x), [x, other])
    assert (dx.tolist(), unused.tolist(), unused.dtype) == ([1, 1, 1], [0, 0], lx.float16)


def test_detach_and_the_scope_make_constants(x):
    with lx.no_grad():
        with lx.no_grad():
            pass
        unrecorded = x * 1
    assert (x.tracked, unrecorded.tracked, lx.detach(x).tracked) == (True, False, False)
    assert gradient(x * unrecorded + x * lx.detach(x), x) == [2, 4, 6]


def test_the_scope_is_one_threads(x):
    seen = []
    with lx.no_grad():
        thread = threading.Thread(target=lambda: seen.append((x * 2).tracked))
        thread.start()
        thread.join()
    assert seen == [True]


def test_tracking_twice_keeps_the_history(x):
    assert gradient(lx.track(x * 2), x) == [2, 2, 2]


def test_only_float_results_are_tracked(x):
    assert not any(y.tracked for y in (x > 1, lx.argmax(x), lx.astype(x, lx.int8)))
    assert not lx.grad(x * x, [x])[0].tracked


def test_what_is_not_tracked_is_named(x):
    plain = lx.ones((3,))
    with refused(INVALID, "y is not tracked"):
        lx.grad(plain * 2, [x])
    with refused(INVALID, "array 1 of inputs"):
        lx.grad(x * plain, [x, plain])
    with refused(INVALID, "cotangent", "(4"):
        lx.grad(x, [x], lx.ones((4,)))
    with refused(INVALID, "int64"):
        lx.track(lx.arange(3))


CHANGES = {
    "assign": lambda x: lx.assign(x, 0, 5.0),
    "through a view": lambda x: lx.assign(lx.detach(x)[1:], 0, 5.0),
    "out": lambda x: lx.add(lx.ones((3,)), 1, out=x),
    "scatter_add": lambda x: lx.scatter_add(x, lx.asarray([0]), 1.0),
    "mask_assign": lambda x: lx.mask_assign(x, x > 1, 0.0),
    "from tracked values": lambda x: lx.multiply(x, 2, out=x),
}


@pytest.mark.parametrize("change", CHANGES)
def test_changing_a_kept_array_is_an_error_at_grad(x, change):
    y = x * x
    CHANGES[change](x)
    with refused(INVALID, "multiply", "changed in place"):
        lx.grad(y, [x])


def test_changed_indices_are_an_error_too(x):
    indices = lx.asarray([0, 0])
    y = lx.take(x, indices)
    indices[0] = 1
    with refused(INVALID, "take", "changed in place"):
        lx.grad(y, [x])


def test_a_refused_write_changes_nothing(x):
    y = x * x
    with refused(lx.Status.OUT_OF_RANGE):
        x[7] = 1.0
    assert gradient(y, x) == [2, 4, 6]


def test_an_operator_that_overwrites_what_it_needs_has_no_gradient(x):
    y = x + 0
    y *= y
    with refused(INVALID, "multiply", "changed in place"):
        lx.grad(y, [x])


def test_one_that_needs_nothing_may_work_in_place(x):
    y = x * 2
    y += x
    assert gradient(lx.cumsum(y, out=y), x) == [9, 6, 3]


def test_a_result_that_was_changed_is_not_taken_for_what_it_was(x):
    y = x * 2
    y[0] = 0.0
    other = lx.track(lx.ones((3,)))
    with refused(INVALID, "after it was computed"):
        lx.grad(y * other, [x])
    assert gradient(y * other, other) == [0, 4, 6]


def test_tracked_values_are_not_lost_in_a_write(x):
    target = lx.zeros((3,))
    target[...] = x
    with refused(INVALID, "tracked values were written"):
        lx.grad(target + x, [x])
    assert gradient(lx.detach(target) + x, x) == [1, 1, 1]


def test_a_variable_may_be_updated_between_steps(x):
    tail = x[1:]
    for _ in range(3):
        (dx,) = lx.grad(lx.sum(tail * tail), [x])
        with lx.no_grad():
            lx.subtract(x, dx / 4, out=x)
    assert x.tolist() == [1, 2 / 8, 3 / 8]


def test_gradients_share_no_memory(x):
    other, cotangent = lx.track(lx.ones((3,))), lx.ones((3,))
    first, second = lx.grad(x + other, [x, other], cotangent)
    first[0] = 9.0
    assert second.tolist() == cotangent.tolist() == [1, 1, 1]


def test_the_tape_keeps_only_what_a_rule_needs():
    x = lx.track(lx.ones((2**17,)))
    before, few_steps = lx.live_bytes(), 2**14
    y = lx.sum(lx.cumsum(x * 2 + x))
    assert lx.live_bytes() - before < few_steps
    (dx,) = lx.grad(lx.sum(x), [x])
    assert dx.strides == (0,) and lx.live_bytes() - before < few_steps
    kept = lx.sum((x + 1) * x)
    assert lx.live_bytes() - before >= 2**20
    del kept
    assert lx.live_bytes() - before < few_steps
    assert lx.grad(y, [x])[0].item(0) == 3 * 2**17


def test_repeated_indices_do_not_saturate_half_precision():
    for length in (2, 10_000):
        x = lx.track(lx.ones((length,), lx.float16))
        assert lx.grad(lx.take(x, lx.ones((4096,), lx.int64)), [x])[0][:2].tolist() == [0, 4096]


def test_a_long_chain_fits_a_small_stack():
    found = []

    def walk_and_drop():
        x = y = lx.track(lx.zeros(()))
        for _ in range(20_000):
            y = y + x
        found.append(gradient(y, x))
        del y

    usual = threading.stack_size(2**18)
    try:
        thread = threading.Thread(target=walk_and_drop)
        thread.start()
    finally:
        threading.stack_size(usual)
    thread.join()
    assert found == [20_001]


@pytest.mark.parametrize("dtype", [lx.float16, lx.bfloat16])
def test_many_uses_do_not_saturate_half_precision(dtype):
    x = lx.track(lx.ones((2,), dtype))
    (dx,) = lx.grad(lx.stack([x] * 4096), [x])
    assert (dx.dtype, dx.tolist()) == (dtype, [4096, 4096])


def test_a_number_is_not_rounded_to_the_dtype_of_out():
    x = lx.track(lx.full((1,), 2.0**-10, lx.float32))
    assert gradient(lx.multiply(x, 1e5, out=lx.empty((1,), lx.float16)), x) == [1e5]


def test_topk_gives_missing_elements_no_gradient(x):
    assert gradient(lx.topk(x, 3, skip=2)[0], x) == [1, 0, 1]


SHORT_REDUCTIONS = [
    lx.max,
    lx.var,
    lx.std,
    lx.median,
    lx.logsumexp,
    lx.prod,
    lx.vector_norm,
    lx.softmax,
]


@pytest.mark.parametrize("reduce", SHORT_REDUCTIONS)
def test_short_lines_need_no_memory_beside_their_gradient(reduce):
    rows = 2**20 if "LONGAXIS_CHUNK_BYTES" not in os.environ else 2**9
    x = lx.track(lx.tile(lx.asarray([[1.0, 2.0, 4.0]], lx.float32), (rows, 1)))
    row = lx.track(lx.detach(x)[:1])
    y, wanted = reduce(x, axis=1), gradient(reduce(row, axis=1), row)[0]
    lx.set_memory_limit(lx.live_bytes() + x.size * x.itemsize + 2**10)
    (dx,) = lx.grad(y, [x])
    assert dx[0].tolist() == dx[-1].tolist() == pytest.approx(wanted)


def test_a_composite_that_has_begun_to_write_is_not_refused():
    x, out = lx.arange(1000.0), lx.zeros((1000,))
    lx.set_memory_limit(lx.live_bytes())
    assert lx.diff(x, append=0.0, out=out).tolist() == [1] * 999 + [-999]
