"""Refusals and hard cases of the operators that pick by arrays of indices."""

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from expectations import refused
from memory import to_longaxis, to_numpy

INVALID, RANGE = lx.Status.INVALID_ARGUMENT, lx.Status.OUT_OF_RANGE


@pytest.mark.parametrize(
    ("call", "status", "named"),
    [
        (lambda x: lx.take_along_axis(x, on_device([0])), INVALID, "(1)"),
        (lambda x: lx.take_along_axis(x, on_device([[0], [1]])), INVALID, "(2, 1)"),
        (lambda x: lx.take_along_axis(x, on_device([[0, 3]]), 0), INVALID, "(1, 2)"),
        (lambda x: lx.take_along_axis(x, on_device([[0], [1], [77]])), RANGE, "77"),
        (lambda x: lx.scatter(x, on_device([0, -31]), 1), RANGE, "-31"),
        (lambda x: lx.scatter_along_axis(x, on_device([[0], [1], [-11]]), 1), RANGE, "-11"),
        (
            lambda x: lx.scatter_add_along_axis(x, on_device([[0]]), on_device(0.5)),
            INVALID,
            "float64",
        ),
        (lambda x: lx.index_select(x, []), INVALID, "empty"),
        (lambda x: lx.index_select(x, [on_device(0)] * 3), RANGE, "3 axes"),
        (lambda x: lx.index_select(x, [on_device([0, 1]), on_device([0, 1, 2])]), INVALID, "(2)"),
        (lambda x: lx.index_select(x, [on_device([True])]), INVALID, "bool"),
        (lambda x: lx.index_assign(x, [on_device([0, 1]), on_device([0, 10])], 1), RANGE, "axis 1"),
        (lambda x: lx.index_add(x, [on_device([0, 2**32])], 1), RANGE, 2**32),
        (lambda x: lx.ravel_multi_index(on_device([[0], [77]]), (3, 10)), RANGE, "77"),
        (lambda x: lx.ravel_multi_index(on_device([[0, 1]]), (3, 10)), INVALID, "(1, 2)"),
        (lambda x: lx.unravel_index(on_device([30]), (3, 10)), RANGE, "30"),
        (lambda x: lx.unravel_index(on_device([0]), (3, -77)), INVALID, "-77"),
        (lambda x: lx.unravel_index(on_device([0]), (2**32, 2**32)), lx.Status.OVERFLOW, 2**32),
        (lambda x: lx.one_hot(on_device([0, 1, 77]), 10, out=x), RANGE, "77"),
        (lambda x: lx.one_hot(on_device([0]), -77), INVALID, "-77"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_written(call, status, named):
    x = on_device(np.arange(30, dtype=np.uint8).reshape(3, 10))
    with refused(status, named):
        call(x)
    assert x.tobytes() == bytes(range(30))


def test_coordinates_in_a_shape_past_32_bits_are_exact():
    side = 201_996
    coordinates = lx.unravel_index(on_device([0, side**2 - 1]), (side, side))
    assert coordinates.tolist() == [[0, side - 1], [0, side - 1]]
    assert lx.ravel_multi_index(coordinates, (side, side)).tolist() == [0, side**2 - 1]


@pytest.mark.parametrize("shape", [(2_200_000, 1), (700_000, 3)], ids=str)
def test_the_last_value_wins_on_any_number_of_threads(draw, shape):
    """The lines are long enough for threads to share each."""
    rows, columns = shape
    indices = draw.numpy.integers(0, rows, (150_000, columns))
    values = np.arange(1.0, indices.size + 1).reshape(indices.shape)
    wanted = np.zeros(shape)
    np.maximum.at(wanted, (indices, np.arange(columns)), values)
    for threads in (1, 3):
        lx.set_threads(threads)
        x = lx.zeros(shape)
        lx.scatter_along_axis(x[::-1], to_longaxis(indices), to_longaxis(values), axis=0)
        assert np.array_equal(to_numpy(x)[::-1], wanted)
