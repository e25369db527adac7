"""A target's values are added in the order of their indices, by one thread or by a warp."""

import numpy as np
import pytest
from dtypes import (
    BFLOAT16,
    BOOL,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT8,
    INT16,
    INT64,
    UINT8,
    UINT32,
    name_of,
)
from harness import Call
from memory import LAYOUTS

# Around the shortest run that a warp takes, the doublings that find its end, and a warp's batches.
CROWDS = [1, 15, 16, 17, 31, 32, 33, 0, 255, 256, 257, 511, 512, 513, 769, 2]


@pytest.fixture
def check(draw, cuda):
    def on_the_device(name, layout="row_major", **arguments):
        assert Call(draw, name, arguments, layout).check(cuda)

    return on_the_device


def crowding(draw, crowds):
    """Shuffled indices, which name each target as often as `crowds` says."""
    return draw.numpy.permutation(np.repeat(np.arange(len(crowds)), crowds))


def terms(draw, shape, dtype):
    """Their rounded sum stays finite, and shows their order."""
    if dtype == BOOL:
        return draw.numpy.random(shape) < 0.01
    return draw.array(shape, dtype, "smooth")


@pytest.mark.parametrize(
    "dtype", [BOOL, UINT8, INT16, FLOAT16, BFLOAT16, FLOAT32, FLOAT64], ids=name_of
)
def test_runs_of_each_length_are_added_in_order(draw, check, dtype):
    indices = crowding(draw, CROWDS)
    x, values = terms(draw, (len(CROWDS),), dtype), terms(draw, indices.shape, dtype)
    check("scatter_add", x=x, indices=indices, values=values)


@pytest.mark.parametrize("dtype", [INT8, UINT32, INT64], ids=name_of)
def test_a_saturating_sum_clips_at_each_step(draw, check, dtype):
    indices = crowding(draw, CROWDS)
    x, values = draw.array((len(CROWDS),), dtype, "bits"), draw.array(indices.shape, dtype, "bits")
    check("scatter_add", x=x, indices=indices, values=values // 8, saturate=True)


@pytest.mark.parametrize("last", [15, 16, 17, 32, 64])
def test_a_run_ends_with_its_list(draw, check, last):
    indices = crowding(draw, [40, last])
    check("scatter_add", x=np.zeros(2, FLOAT32), indices=indices, values=0.1)


def test_signed_zeros_and_infinities_add_as_they_do_alone(check):
    indices = np.arange(4 * 21) % 4
    values = np.full(indices.size, -0.0, FLOAT32)
    values[[41, 42, 43, 47]] = 0.0, np.inf, np.inf, -np.inf
    check("scatter_add", x=np.full(4, -0.0, FLOAT32), indices=indices, values=values)


def test_a_run_crosses_blocks(draw, check):
    indices = crowding(draw, [8190, 9001, 3])
    values = terms(draw, indices.shape, FLOAT16)
    check("scatter_add", x=np.zeros(3, FLOAT32), indices=indices, values=values)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("lines", [3, 17])
def test_lines_share_their_runs(draw, check, layout, lines):
    """The more lines lie side by side, the longer the runs that are left to one thread."""
    indices = crowding(draw, [47, 48, 1, 255, 256, 300])
    x, values = terms(draw, (6, lines), FLOAT32), terms(draw, (indices.size, lines), FLOAT32)
    check("scatter_add", layout, x=x, indices=indices, values=values, axis=0)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_lines_have_runs_of_their_own(draw, check, layout):
    crowds = [1, 15, 16, 40, 270]
    indices = np.array([crowding(draw, draw.sample(crowds, len(crowds))) for _ in range(27)])
    x, values = terms(draw, (27, 5), FLOAT64), terms(draw, indices.shape, FLOAT64)
    check("scatter_add_along_axis", layout, x=x, indices=indices, values=values)


def test_there_are_more_long_runs_than_warps(draw, check):
    indices = crowding(draw, [16] * 8200)
    values = terms(draw, indices.shape, INT16)
    check("scatter_add", x=np.zeros(8200, INT16), indices=indices, values=values)
