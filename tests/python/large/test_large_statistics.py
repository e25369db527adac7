"""Statistics, running products and differences along an axis that passes 2^32."""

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
    filled,
    host,
    periodic_sum,
    poisoned,
    scratch_below,
)
from pullbacks import assert_repeats_closely, halves, spanning

operators = pytest.mark.operators
VALUES = np.arange(PERIOD, dtype=float)
COUNTS = N // PERIOD + (VALUES < N % PERIOD)
ODD = cycle() | 1


@pytest.fixture(scope="module")
def x():
    return echoing((N,), cycle())


def _variance(counts, correction):
    mean = counts @ VALUES / counts.sum()
    return counts @ (VALUES - mean) ** 2 / (counts.sum() - correction)


STATISTICS = [
    ("var", {"correction": 1}, _variance(COUNTS, 1)),
    ("std", {"skip": 3}, _variance(COUNTS * (VALUES != 3), 0) ** 0.5),
    ("vector_norm", {}, (COUNTS @ VALUES**2) ** 0.5),
]


@pytest.mark.parametrize(
    ("name", "options", "wanted"),
    [
        pytest.param(
            *case, marks=[operators(case[0]), *[pytest.mark.primitive] * (case[0] == "var")]
        )
        for case in STATISTICS
    ],
    ids=[case[0] for case in STATISTICS],
)
def test_a_statistic_takes_in_every_element(x, name, options, wanted):
    """The last nine elements alone change each by more than the tolerance."""
    with scratch_below(2**24):
        assert getattr(lx, name)(x, **options).item() == pytest.approx(wanted, rel=1e-12)


@operators("count_nonzero")
def test_count_nonzero_counts_past_32_bits(x):
    with scratch_below(2**24):
        assert lx.count_nonzero(x).item() == N - len(range(0, N, PERIOD))
    assert lx.count_nonzero(filled((N,), True, lx.bool)).item() == EDGE + 9


@operators("prod")
def test_prod_takes_in_every_factor():
    wanted = 1
    for factor, count in zip(ODD.tolist(), COUNTS.tolist(), strict=True):
        wanted = wanted * pow(factor, count, 2**64) % 2**64
    x = echoing((N,), ODD)
    with scratch_below(2**24):
        assert lx.prod(x).item() == wanted


@operators("cumprod")
def test_cumprod_carries_backwards():
    x, out = filled((N,), 1), poisoned((N + 1,))
    host(x)[[2, EDGE // 2 + 1, EDGE + 5]] = [3, 5, 7]
    with scratch_below(2**24):
        lx.cumprod(x, reverse=True, include_initial=True, out=out)
    assert_follows(out, lambda i: 3 ** (i <= 2) * 5 ** (i <= EDGE // 2 + 1) * 7 ** (i <= EDGE + 5))


@operators("cumsum")
def test_cumsum_starts_from_its_initial_value(x):
    y = lx.cumsum(x, include_initial=True, out=poisoned((N + 1,)))
    assert_repeats(y, periodic_sum(np.arange(256 * PERIOD)) % 256)


@operators("diff")
def test_diff_joins_its_ends_without_a_copy(x):
    out = poisoned((N,))
    with scratch_below(2**25):
        lx.diff(x, n=2, prepend=PERIOD - 1, append=N % PERIOD, out=out)
    assert_repeats(out, cycle(1) - 2 * cycle() + cycle(PERIOD - 1))


@operators("logsumexp")
def test_logsumexp_counts_every_term_and_finds_a_far_peak():
    x = filled((N,), 0, lx.float16)
    host(x)[[3, EDGE + 5]] = [20, 22]
    with scratch_below(2**24):
        assert lx.logsumexp(x).item() == pytest.approx(np.log(N - 2 + np.exp([20, 22]).sum()), 2e-7)


@pytest.mark.primitive
@operators("softmax")
def test_softmax_shares_one_line_among_far_peaks():
    x, far = filled((N,), -np.inf, lx.float16), [3, EDGE // 2 + 1, EDGE + 5]
    host(x)[far] = [999, 1000, 1001]
    with scratch_below(2**24):
        lx.softmax(x, out=x)
    shares = np.exp([0, 1, 2])
    np.testing.assert_allclose(host(x)[far], shares / shares.sum(), 2**-11)
    assert np.count_nonzero(host(x).view(np.uint16)) == 3


@operators("log_softmax")
def test_log_softmax_normalizes_by_the_whole_line():
    values = spanning(-4, 4)
    y = lx.log_softmax(halves((N,), values))
    assert_repeats_closely(y, values - np.log(COUNTS @ np.exp(values)))
