"""Statistics and softmax on a device, with answers on both sides of 2^31 and 2^32."""

import longaxis as lx
import numpy as np
import pytest
from windows import CUDA, FAR, N, assert_follows

primitives = pytest.mark.primitives


@primitives("reduce")
def test_a_product_takes_in_far_factors(x):
    odd = lx.ones((N,), lx.uint8, device=CUDA)
    factors = [3, 5, 7, 11, 13, 17]
    for position, factor in zip(FAR, factors, strict=True):
        odd[position] = factor
    assert lx.prod(odd, dtype=lx.uint8).item() == np.prod(factors) % 256


@pytest.mark.exhaustive
@primitives("softmax")
def test_a_softmax_is_shared_among_far_peaks(x):
    y = lx.full((N,), -np.inf, lx.float16, device=CUDA)
    for position in FAR[2:]:
        y[position] = 1000
    assert_follows(lx.softmax(y, out=y), lambda i: np.isin(i, FAR[2:]) / 4)
