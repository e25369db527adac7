"""Draws and shuffles of more than 2^32 elements, against the oracle of the property tests."""

import importlib
import math
from pathlib import Path

import longaxis as lx
import numpy as np
import pytest
from huge import (
    EDGE,
    PERIOD,
    SEAMS,
    N,
    assert_follows,
    cycle,
    echoing,
    host,
    poisoned,
    probes,
    scratch_below,
)
from pullbacks import WEIGHTS, halves, pulled_back

operators, gradients = pytest.mark.operators, pytest.mark.gradients
STARTS = [0, *(seam - 991 for seam in SEAMS if seam <= EDGE)]


@pytest.fixture
def oracle(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "properties")
    return importlib.import_module("philox")


def assert_drawn(x, draw):
    """`draw(shape, offset)` gives an expectation or an array."""
    for start in STARTS:
        found, wanted = host(x)[start : start + 1000], draw((1000,), offset=start)
        assert (wanted.accepts(found) if hasattr(wanted, "accepts") else wanted == found).all()


@operators("bernoulli")
def test_bernoulli_keeps_its_rate(oracle):
    x = lx.bernoulli((N,), 0.3, seed=1, out=poisoned((N,)))
    assert_drawn(x, lambda shape, offset: oracle.bernoulli(shape, 0.3, seed=1, offset=offset))
    assert abs(np.count_nonzero(host(x)) - 0.3 * N) < 5 * math.sqrt(0.21 * N)


@operators("exponential")
def test_exponential_has_a_long_tail(oracle):
    half = np.dtype("float16")
    x = lx.exponential((N,), seed=1, out=poisoned((N,), lx.float16))
    assert_drawn(x, lambda shape, offset: oracle.exponential(shape, 1, half, 1, offset))
    # About 12 values lie past this, where 24 random bits could put none.
    assert math.log(N / 12) < lx.max(x).item() < 37


@operators("random_gamma")
def test_gamma_depends_on_the_whole_position(oracle):
    half = np.dtype("float16")
    x = lx.random_gamma((N,), 30, seed=1, out=poisoned((N,), lx.float16))
    assert_drawn(x, lambda shape, offset: oracle.gamma(shape, 30, 1, half, 1, offset))


@operators("poisson")
def test_poisson_depends_on_the_whole_position(oracle):
    x = lx.poisson((N,), 7, seed=1, out=poisoned((N,)))
    assert_drawn(x, lambda shape, offset: oracle.poisson(shape, 7, seed=1, offset=offset))


@pytest.mark.exhaustive
@operators("permutation")
def test_a_long_permutation_goes_into_a_file(oracle, path):
    np.lib.format.open_memmap(path, "w+", np.int64, (N,))
    order = lx.permutation(N, seed=1, out=lx.load(path, mmap="r+"))
    assert_follows(order, lambda i: oracle.permuted(i, N, seed=1))
    assert int(host(order).view(np.uint64).sum()) == N * (N - 1) // 2 % 2**64


@operators("shuffle")
def test_shuffle_needs_only_its_input_and_output(oracle, x):
    out = poisoned((N,))
    with scratch_below(2**26):
        lx.shuffle(x, seed=1, out=out)
    assert_follows(out, lambda i: oracle.permuted(i, N, seed=1) % PERIOD)
    assert lx.sum(out).item() == lx.sum(x).item()


@operators("choice")
def test_choice_picks_from_a_long_axis(oracle):
    """The axis is twice as long as usual, so that half of the picks lie past the edge."""
    x = echoing((2 * N,), cycle())
    for replace in (True, False):
        wanted = oracle.sample(2 * N, (5000,), replace, seed=1) % PERIOD
        assert np.array_equal(host(lx.choice(x, (5000,), replace, seed=1)), wanted)


@operators("choice")
def test_choice_finds_far_weights_without_widening_them(oracle):
    far, shares = np.array([3, EDGE // 2 + 1, EDGE, N - 1]), np.array([1, 2, 4, 8])
    x, weights = echoing((N,), cycle()), lx.zeros((N,), lx.uint8)
    host(weights)[far] = shares
    with scratch_below(2**28):
        picks = lx.choice(x, (5000,), weights=weights, seed=1)
    assert np.array_equal(host(picks), far[oracle.sample(4, (5000,), True, shares, 1)] % PERIOD)


WIDTH = 1000
ROWS = N // WIDTH + 1


@pytest.mark.parametrize(
    "mix",
    [
        pytest.param(lambda x: lx.shuffle(x, seed=1), marks=gradients("shuffle")),
        pytest.param(lambda x: lx.choice(x, (ROWS,), False, seed=1), marks=gradients("choice")),
    ],
)
def test_each_row_gets_the_gradient_of_the_place_that_it_went_to(oracle, mix):
    (dx,) = pulled_back(mix, halves((ROWS, WIDTH), cycle()))
    places = probes(ROWS * WIDTH)
    found = host(dx)[oracle.permuted(places // WIDTH, ROWS, seed=1), places % WIDTH]
    assert np.array_equal(found, WEIGHTS[places % PERIOD])
