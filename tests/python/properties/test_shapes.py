"""Hard cases and refusals of the operators that make, view and rearrange arrays."""

import longaxis as lx
import numpy as np
import pytest
from devices import CPU
from dtypes import FLOAT64, INT32, UINT8, name_of
from expectations import assert_matches, refused
from harness import check, random_call
from memory import address, to_longaxis, to_numpy
from records.joining import PAD_MODES
from test_errors import HUGE, INVALID, OVERFLOW, RANGE, X

ints = lx.asarray
VIEWS = ["expand_dims", "squeeze", "flip", "moveaxis", "matrix_transpose", "diagonal"]

# A call, its status, and what the message must hold.
REFUSALS = [
    (lambda: lx.full_like(X, 300), OVERFLOW, "fill_value is 300"),
    (lambda: lx.zeros_like(HUGE, lx.float64), OVERFLOW, 2**62),
    (lambda: lx.eye(3, -77), INVALID, "n_cols is -77"),
    (lambda: lx.eye(2**32), OVERFLOW, 2**32),
    (lambda: lx.linspace(0, 1, -77), INVALID, "num is -77"),
    (lambda: lx.linspace(0, np.inf, 3), INVALID, "stop is inf"),
    (lambda: lx.linspace(0, 1, 3, lx.int32), INVALID, "dtype is int32"),
    (lambda: lx.expand_dims(X, (0, 4)), RANGE, "the result has 4 axes"),
    (lambda: lx.expand_dims(X, (0, -4)), INVALID, "twice"),
    (lambda: lx.expand_dims(X, tuple(range(31))), INVALID, "33 axes"),
    (lambda: lx.squeeze(X, 1), INVALID, "has 10 elements"),
    (lambda: lx.moveaxis(X, 0, 77), RANGE, "destination names axis 77"),
    (lambda: lx.moveaxis(X, (0, 1), 0), INVALID, "equally long"),
    (lambda: lx.matrix_transpose(X[0]), INVALID, "(10)"),
    (lambda: lx.triu(X[0]), INVALID, "(10)"),
    (lambda: lx.diagonal(X, 0, 1, -1), INVALID, "both name axis 1"),
    (lambda: lx.trace(X[0]), RANGE, "axis2 names axis 1"),
    (lambda: lx.unstack(HUGE), INVALID, "at most 262144"),
    (lambda: lx.split(HUGE, 2**61), INVALID, "at most 262144"),
    (lambda: lx.split(X, HUGE), INVALID, "at most 262144"),
    (lambda: lx.split(X, 0), INVALID, "indices_or_sections is 0"),
    (lambda: lx.split(X, 7, 1), INVALID, "7 equal parts"),
    (lambda: lx.split(X, ints([7, 2]), 1), INVALID, "at 7 and then at 2"),
    (lambda: lx.split(X, ints([1.0])), INVALID, "float64"),
    (lambda: lx._operators.broadcast_arrays([X, lx.ones(17)]), INVALID, "(17)"),
    (lambda: lx._operators.meshgrid([X]), INVALID, "(3, 10)"),
    (lambda: lx._operators.meshgrid([HUGE, HUGE]), OVERFLOW, 2**62),
    (lambda: lx.stack([]), INVALID, "arrays is empty"),
    (lambda: lx.stack([X, X[:2]]), INVALID, "(2, 10)"),
    (lambda: lx.roll(X, (1, 2, 3), (0, 1)), INVALID, "shift is (1, 2, 3)"),
    (lambda: lx.tile(X, (1, -77)), INVALID, "-77"),
    (lambda: lx.tile(HUGE, 4), OVERFLOW, "2^63"),
    (lambda: lx.repeat(HUGE, 4), OVERFLOW, "2^63"),
    (lambda: lx.repeat(X, 1.5), INVALID, "repeats is 1.5"),
    (lambda: lx.repeat(X, ints([1, -77, 99]), 0), INVALID, "-77"),
    (lambda: lx.repeat(X, ints([1, 2]), 0), INVALID, "has 3 elements"),
    (lambda: lx.repeat(X, ints([2**63 - 1, 2**63 - 1, 5]), 0), OVERFLOW, "2^63"),
    (lambda: lx.repeat(X, ints([2**62, 2**62, 0]), 0), OVERFLOW, "2^63"),
    (lambda: lx.pad(X, 1, -77), INVALID, "after holds -77"),
    (lambda: lx.pad(X, (1, 2, 3)), INVALID, "before is (1, 2, 3)"),
    (lambda: lx.pad(X, 2**63 - 1), OVERFLOW, "2^63"),
    (lambda: lx.pad(X, 1, fill_value=300), OVERFLOW, "fill_value is 300"),
    (lambda: lx.pad(X[:0], 1, mode="wrap"), INVALID, "has 0 elements"),
]


@pytest.mark.parametrize(("call", "status", "named"), REFUSALS)
def test_a_bad_argument_is_named(call, status, named):
    with refused(status, named):
        call()


@pytest.mark.parametrize("name", [*VIEWS, "unstack", "split"])
def test_a_view_starts_where_numpys_does(draw, name):
    for _ in range(30):
        call = random_call(draw, name, dtype=INT32)
        given = {key: getattr(value, "view", value) for key, value in call.arguments.items()}
        if "indices_or_sections" in given:
            given["indices_or_sections"] = call.arguments["indices_or_sections"] = 1
        wanted = call.record.oracle(**given)
        for found, view in zip(call.run(CPU), [wanted] if name in VIEWS else wanted, strict=True):
            assert view.size == 0 or address(found) == view.ctypes.data


def test_a_diagonal_can_be_written_through():
    x = lx.zeros((2, 3), lx.int8)
    lx.diagonal(x, 1)[...] = 7
    assert x.tolist() == [[0, 7, 0], [0, 0, 7]]


@pytest.mark.parametrize("k", [2**63 - 1, -(2**63) + 1])
def test_a_diagonal_may_be_as_far_off_as_int64(k):
    kept, dropped = (lx.tril, lx.triu)[:: 1 if k > 0 else -1]
    assert kept(X, k).tolist() == X.tolist()
    assert lx.diagonal(X, k).shape == (0,)
    assert not lx.any(dropped(X, k)).item() and not lx.any(lx.eye(3, k=k)).item()


def test_a_like_array_is_laid_out_like_its_model():
    x = lx.transpose(lx.ones((2, 3, 4)), (1, 2, 0))
    for result in (lx.empty_like(x), lx.zeros_like(x), lx.ones_like(x), lx.full_like(x, 2)):
        assert result.strides == x.strides


@pytest.mark.parametrize(
    ("start", "stop"), [(0.1, 0.7), (-1.7e308, 1.7e308), (0, 1.5e-323), (1, 1 + 2**-51), (-3, -3)]
)
def test_linspace_meets_both_ends_and_never_turns_back(start, stop):
    for num in (2, 3, 6, 50, 1001):
        for sign in (1, -1):
            values = sign * to_numpy(lx.linspace(sign * start, sign * stop, num))
            assert (values[0], values[-1]) == (start, stop)
            assert np.all(values[1:] >= values[:-1])


def test_linspace_lands_on_zero():
    assert [lx.linspace(-1, 1, 2 * half + 1).item(half) for half in range(1, 60)] == [0] * 59
    assert lx.linspace(3, -1, 21).item(15) == 0


@pytest.mark.parametrize("mode", PAD_MODES)
def test_pad_is_numpys_whatever_the_width(mode):
    x = np.arange(12).reshape(3, 4)
    for width in (0, 1, 2, 3, 4, 5, 12, 13, 30):
        wanted = np.pad(x, width, mode)
        assert_matches(lx.pad(to_longaxis(x), width, mode=mode), wanted)


def test_a_flat_roll_carries_across_axes_that_cannot_merge(draw):
    x = np.arange(24).reshape(2, 3, 4)
    for shift in range(25):
        check(draw, "roll", "column_major", x=x, shift=shift, axis=None)


def test_one_count_in_an_array_serves_every_position():
    for repeats in (ints(2), ints([2], lx.uint8)):
        assert lx.repeat(ints([4, 5]), repeats).tolist() == [4, 4, 5, 5]


@pytest.mark.parametrize("dtype", [UINT8, INT32, FLOAT64], ids=name_of)
@pytest.mark.parametrize(
    ("shape", "axis"), [((150,), 0), ((3, 50), None), ((3, 150), 1), ((150, 17), 0)]
)
def test_repeat_fills_empty_short_and_long_runs(draw, dtype, shape, axis):
    repeats = draw.numpy.choice([0, 1, 2, 5, 31, 33], 150)
    repeats[20:100], repeats[[5, 120]] = 0, [300, 2500]
    for layout in ("row_major", "column_major"):
        check(draw, "repeat", layout, x=draw.array(shape, dtype), repeats=repeats, axis=axis)


def test_a_cut_past_int64_is_at_the_end():
    parts = lx.split(lx.arange(3), ints([1, 2**64 - 1], lx.uint64))
    assert [part.tolist() for part in parts] == [[0], [1, 2], []]


def test_a_long_run_of_repeats_adds_up_past_the_precision_of_float16():
    x = lx.track(lx.ones((3, 300), lx.float16))
    (dx,) = lx.grad(lx.repeat(x, ints([5000, 0, 1]), 0), [x])
    assert dx.tolist() == [[5000] * 300, [0] * 300, [1] * 300]


def test_the_gradient_of_a_view_of_a_broadcast_takes_no_memory():
    x = lx.track(lx.broadcast_to(lx.ones(()), (2**25, 2**25)))
    y = lx.squeeze(lx.moveaxis(lx.flip(lx.expand_dims(lx.matrix_transpose(x), 0)), 0, 2))
    (dx,) = lx.grad(y, [x])
    assert (dx.shape, dx.item(-1, -1)) == (x.shape, 1)
