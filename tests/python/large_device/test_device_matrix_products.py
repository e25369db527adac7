"""The matmul primitive on a device, past 2^32 elements."""

import longaxis as lx
import pytest
from windows import PERIOD, N


@pytest.mark.primitives("matmul")
def test_an_inner_product_has_more_terms_than_32_bits_count(x):
    squares = [value**2 for value in range(PERIOD)]
    wanted = N // PERIOD * sum(squares) + sum(squares[: N % PERIOD])
    assert lx.vecdot(x, x, dtype=lx.int64).item() == wanted
