"""The statistics of draws, since a formula could be wrong in the oracle and the library alike."""

import itertools
import math
from collections import Counter

import longaxis as lx
import numpy as np
import philox
import pytest
from devices import TEST_DEVICE, on_device
from dtypes import FLOAT64
from expectations import refused
from harness import check
from memory import to_numpy

DRAWS = 100_000
SEEDED = {"seed": 7, "device": TEST_DEVICE}
INVALID = lx.Status.INVALID_ARGUMENT


def assert_fits(counts, probabilities):
    """Chi-square is within 4.5 deviations either way, by Wilson and Hilferty's cube root."""
    counts = np.asarray(counts).reshape(-1)
    expected = np.broadcast_to(probabilities, counts.shape) * counts.sum()
    assert expected.sum() == pytest.approx(counts.sum()) and expected.min() >= 5
    freedom = counts.size - 1
    root = (np.sum((counts - expected) ** 2 / expected) / freedom) ** (1 / 3)
    variance = 2 / (9 * freedom)
    assert abs(root - 1 + variance) < 4.5 * math.sqrt(variance)


def assert_even(fractions, bins=50):
    assert_fits(np.histogram(fractions, bins, (0, 1))[0], 1 / bins)


def assert_normal(z):
    assert_even(np.vectorize(math.erfc)(z / math.sqrt(2)) / 2)


def test_golden_values_never_change():
    far = {"seed": 42, "offset": 2**34}
    here = far | {"device": TEST_DEVICE}
    assert lx.bernoulli((8,), 0.4, lx.uint8, **here).tolist() == [0, 0, 1, 0, 0, 1, 0, 0]
    waits, amounts = lx.exponential((2,), **here), lx.random_gamma((2,), 0.5, **here)
    assert waits.tolist() == pytest.approx([0.6980357897621121, 0.8115539839387563], rel=2e-15)
    assert amounts.tolist() == pytest.approx([0.04473119220090296, 0.027684866964140138], rel=1e-13)
    assert lx.poisson((4,), 5, **here).tolist() == [5, 3, 7, 8]
    assert lx.poisson((4,), 500, **here).tolist() == [483, 524, 511, 506]
    assert lx.permutation(8, **here).tolist() == [1, 3, 2, 4, 5, 6, 0, 7]
    x, weights = on_device(np.arange(5)), on_device(np.arange(5.0))
    assert lx.choice(x, (6,), weights=weights, **far).tolist() == [4, 3, 3, 4, 2, 1]
    assert lx.choice(x, (4,), False, weights, **far).tolist() == [4, 2, 3, 1]


@pytest.mark.parametrize("p", [0.001, 0.3, 0.5])
def test_trials_succeed_independently_with_their_probability(p):
    x = to_numpy(lx.bernoulli((DRAWS,), p, **SEEDED))
    assert abs(x.mean() - p) < 4.5 * math.sqrt(p * (1 - p) / DRAWS)
    assert abs(np.mean(x[::2] & x[1::2]) - p * p) < 4.5 * p * math.sqrt(2 / DRAWS)
    assert np.array_equal(to_numpy(lx.bernoulli((DRAWS,), on_device([p]), **SEEDED)), x)


def test_exponential_follows_its_distribution_within_its_bound(draw):
    assert_even(np.exp(-to_numpy(lx.exponential((DRAWS,), 3, **SEEDED)) / 3))
    check(draw, "exponential", shape=(DRAWS,), dtype=FLOAT64, seed=5)


@pytest.mark.parametrize("concentration", [0.05, 0.5, 1, 3.7, 40])
def test_gamma_follows_its_distribution_within_its_bound(draw, concentration):
    x = to_numpy(lx.random_gamma((DRAWS,), concentration, 2, **SEEDED)) / 2
    assert abs(x.mean() - concentration) < 4.5 * math.sqrt(concentration / DRAWS)
    # The power series of the incomplete gamma function.
    term = np.exp(concentration * np.log(x) - x - math.lgamma(concentration + 1))
    below = np.zeros_like(x)
    for k in range(1, 150):
        below += term
        term *= x / (concentration + k)
    assert_even(below)
    check(draw, "random_gamma", shape=(DRAWS,), concentration=concentration, dtype=FLOAT64, seed=5)


@pytest.mark.parametrize("rate", [0.02, 1, 15.99, 16, 33.3, 1000])
def test_poisson_follows_its_distribution(rate):
    x = to_numpy(lx.poisson((DRAWS,), rate, **SEEDED))
    masses = np.exp(philox.poisson_log_probability(rate, np.arange(2 * rate + 50)))
    low, high = np.flatnonzero(masses * DRAWS >= 10)[[0, -1]]
    lumped = [masses[: low + 1].sum(), *masses[low + 1 : high], masses[high:].sum()]
    assert_fits(np.bincount(x.clip(low, high) - low, minlength=len(lumped)), lumped)


def test_huge_parameters_give_the_normal_limit():
    mean = 1e15
    for x in (lx.poisson((DRAWS,), mean, **SEEDED), lx.random_gamma((DRAWS,), mean, **SEEDED)):
        assert_normal((to_numpy(x) - mean) / math.sqrt(mean))


@pytest.mark.parametrize("n", [3, 4, 5])
def test_every_order_is_as_likely(n):
    orders = math.factorial(n)
    found = Counter(lx.permutation(n, 1, n * i).tobytes() for i in range(2400))
    assert len(found) == orders
    assert_fits(list(found.values()), 1 / orders)


def test_odd_and_even_permutations_both_occur():
    """256 fills the network, which then makes no walks that could hide a lack of odd ones."""
    orders = (to_numpy(lx.permutation(256, seed)) for seed in range(400))
    odd = sum(np.count_nonzero(np.triu(order[:, None] > order)) % 2 for order in orders)
    assert abs(odd - 200) < 45


@pytest.mark.parametrize("n", [DRAWS, 2**24 + 1, 2**32 + 9, 2**62 + 5])
def test_a_long_permutation_scatters_neighbours(n):
    """The oracle stands in for the library, since it can give the head alone."""
    images = philox.permuted(np.arange(DRAWS // 2), n, seed=3)
    assert np.unique(images).size == images.size
    for distance in (1, 2, 256, 2**13):
        steps = (images[distance:] - images[:-distance]) % n
        assert_even(steps / n)
        assert_even((steps % 32 + 0.5) / 32, 32)


@pytest.mark.parametrize("rows", [2**15 + 2**10, 2**24 + 1, 2**55])
def test_the_head_of_a_long_permutation_matches_its_oracle(rows):
    x = lx.broadcast_to(lx.arange(251, dtype=lx.uint8, device=TEST_DEVICE), (rows, 251))
    head = lx.choice(x, (5000,), False, axis=None, seed=3)
    assert np.array_equal(to_numpy(head), philox.permuted(np.arange(5000), x.size, seed=3) % 251)


@pytest.mark.parametrize("scale", [1, 1e-320, 1e307])
def test_weighted_picks_come_in_proportion(scale):
    weights = np.array([1, 0, 2, 4, 0, 8, 1, 0])
    x = lx.arange(8, device=TEST_DEVICE)
    picks = to_numpy(lx.choice(x, (DRAWS,), weights=on_device(weights * float(scale)), seed=1))
    counts = np.bincount(picks, minlength=8)
    assert not counts[weights == 0].any()
    assert_fits(counts[weights > 0], weights[weights > 0] / 16)


def test_weighted_picks_without_replacement_come_as_if_one_by_one():
    shares = [0.1, 0.2, 0.3, 0.4, 0]
    x, weights = lx.arange(5), lx.asarray(shares)
    found = Counter(tuple(lx.choice(x, (2,), False, weights, seed=i).tolist()) for i in range(1500))
    pairs = list(itertools.permutations(range(4), 2))
    assert found.keys() == set(pairs)
    chances = [shares[a] * shares[b] / (1 - shares[a]) for a, b in pairs]
    assert_fits([found[pair] for pair in pairs], chances)


def test_each_call_advances_the_shared_stream_by_its_draws():
    x = on_device(np.arange(50.0))
    lx.seed(9)
    offset = 0
    for call, draws in [
        (lambda **seeding: lx.bernoulli((50,), x / 50, **seeding), 50),
        (lambda **seeding: lx.random_gamma((7,), 0.5, **seeding), 7),
        (lambda **seeding: lx.permutation(20, **seeding), 20),
        (lambda **seeding: lx.shuffle(x, **seeding), 50),
        (lambda **seeding: lx.choice(x, (9,), True, x, **seeding), 9),
        (lambda **seeding: lx.choice(x, (9,), False, x, **seeding), 50),
        (lambda **seeding: lx.poisson((7,), 99, **seeding), 7),
    ]:
        with refused(INVALID, "weights"):
            lx.choice(x, (1,), weights=x - 1)
        assert call().tolist() == call(seed=9, offset=offset).tolist()
        offset += draws


@pytest.mark.parametrize("pick", [lx.shuffle, lambda x: lx.choice(x, (40,))])
def test_a_gradient_follows_the_picks_of_the_shared_stream(pick):
    x = lx.track(on_device(np.arange(30.0)))
    y = pick(x)
    pick(x)
    (dx,) = lx.grad(y, [x], lx.detach(y))
    picks = to_numpy(y)
    assert dx.tolist() == np.bincount(picks.astype(int), picks, 30).tolist()


THREE = lx.ones((3,))


@pytest.mark.parametrize(
    ("name", "arguments", "named"),
    [
        ("bernoulli", {"p": 1.5}, "1.5"),
        ("bernoulli", {"p": lx.asarray([0.5, math.nan])}, "nan"),
        ("bernoulli", {"p": lx.asarray([0.5, -0.25])}, "-0.25"),
        ("bernoulli", {"p": THREE}, "(3)"),
        ("exponential", {"scale": -2.5}, "-2.5"),
        ("exponential", {"dtype": lx.int32}, "int32"),
        ("random_gamma", {"concentration": 0}, "concentration"),
        ("random_gamma", {"concentration": 1, "scale": math.inf}, "inf"),
        ("poisson", {"rate": math.nan}, "nan"),
        ("poisson", {"rate": 2e15}, "rate"),
        ("poisson", {"dtype": lx.bool}, "bool"),
        ("choice", {"x": THREE[:0]}, "0 elements"),
        ("choice", {"x": THREE[:1], "replace": False}, "2 different"),
        ("choice", {"x": THREE, "shape": (-7,)}, "-7"),
        ("choice", {"x": THREE, "weights": lx.ones((17,))}, "17"),
        ("choice", {"x": THREE, "weights": lx.asarray([1, -7, 9])}, "-7"),
        ("choice", {"x": THREE, "weights": lx.asarray([1, math.nan, 9])}, "nan"),
        ("choice", {"x": THREE, "weights": lx.zeros((3,))}, "add up to 0"),
        ("choice", {"x": THREE, "weights": lx.asarray([0, -0.0, 1]), "replace": False}, "are 1"),
    ],
)
def test_a_bad_parameter_is_named(name, arguments, named):
    with refused(INVALID, name, named):
        getattr(lx, name)(**{"shape": (2,)} | arguments)
