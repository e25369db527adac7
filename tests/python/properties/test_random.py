"""The generator, the distributions and the process-wide stream."""

from fractions import Fraction

import longaxis as lx
import numpy as np
import philox
import pytest
from dtypes import FLOAT32, FLOAT64, FLOATS, TO_LONGAXIS, UINT64, convert, name_of, numeric
from expectations import assert_matches
from harness import check
from memory import to_numpy

ONES = 0xFFFFFFFF
DRAWS = {
    "uniform32": lambda shape, **options: lx.uniform(shape, dtype=lx.float32, **options),
    "uniform64": lx.uniform,
    "normal32": lambda shape, **options: lx.normal(shape, dtype=lx.float32, **options),
    "normal64": lx.normal,
    "randint": lambda shape, **options: lx.randint(shape, -(2**63), 1, **options),
}


@pytest.mark.parametrize(
    ("counter", "key", "words"),
    [
        ((0, 0, 0, 0), (0, 0), (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)),
        ((ONES,) * 4, (ONES,) * 2, (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD)),
        (
            (0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344),
            (0xA4093822, 0x299F31D0),
            (0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1),
        ),
    ],
)
def test_the_oracle_gives_the_known_answers_of_random123(counter, key, words):
    assert philox.philox(np.array(counter, UINT64)[:, None], key).ravel().tolist() == list(words)


def test_golden_values_never_change():
    first = lx.uniform((4,), dtype=lx.float32, seed=0).tolist()
    assert first == [top / 2**24 for top in (0x6627E8, 0xE169C5, 0xBC57AC, 0x9B00DB)]
    far = lx.uniform((2,), seed=42, offset=2**34)
    assert far.tolist() == [0.4666760705788112, 0.2717555829921371]
    assert lx.randint((4,), -1000, 1000, seed=42).tolist() == [484, -637, -840, 200]
    wide = lx.normal((2,), seed=42)
    assert wide.tolist() == pytest.approx([1.0372309467711558, 0.7353249229925355], abs=2e-15)
    narrow = lx.normal((2,), dtype=lx.float32, seed=42)
    assert narrow.tolist() == pytest.approx([-1.14237523, 0.0437598675], rel=1e-6)


@pytest.mark.parametrize("edge", [2**31, 2**32, 2**33, 2**34, 2**62], ids=hex)
def test_positions_carry_into_the_high_word_of_the_counter(draw, edge):
    for offset in (edge - 101, edge + 2):
        common = {"shape": (203,), "seed": 2**40 + 7, "offset": offset}
        for dtype in (FLOAT32, FLOAT64):
            check(draw, "uniform", dtype=dtype, **common)
            check(draw, "normal", dtype=dtype, **common)
        check(draw, "randint", low=0, high=10**12, **common)


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
def test_normal_stays_within_its_ulp_bound(draw, dtype):
    check(draw, "normal", shape=(200_000,), dtype=dtype, seed=5)


@pytest.mark.parametrize("dtype", FLOATS, ids=name_of)
def test_uniform_keeps_to_its_bounds_after_rounding(draw, dtype):
    gap = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-23, "float64": 2**-52}[
        name_of(dtype)
    ]
    for low, high in [(0, 1), (1, 1 + gap), (1 + gap / 3, 1 + 2.7 * gap), (-1 - 2 * gap, -1)]:
        x = lx.uniform((20_000,), low, high, TO_LONGAXIS[dtype], seed=3)
        values = numeric(to_numpy(x)).astype(FLOAT64)
        assert low <= values.min() and values.max() < high
        assert_matches(x, philox.uniform((20_000,), low, high, dtype, seed=3))
    check(draw, "uniform", shape=(3,), low=1 + gap / 4, high=1 + gap / 2, dtype=dtype, seed=3)


def test_uniform_stays_finite_past_the_range_of_its_dtype(draw):
    check(draw, "uniform", shape=(500,), low=-1e5, high=1e5, dtype=np.dtype("float16"), seed=3)


@pytest.mark.parametrize(("low", "high"), [(0, 2**63 + 1), (5, 3 * 2**62), (0, 2.0**64)], ids=str)
def test_randint_retries_in_its_own_counter_word(draw, low, high):
    check(draw, "randint", shape=(999,), low=low, high=high, dtype=UINT64, seed=9, offset=1)


def test_randint_retries_among_few_choices(draw):
    # That is once in 2^32 draws or less, so the choices are fitted to a word.
    words = philox.randint((20,), 0, 2**64, UINT64, seed=9).tolist()
    fitted = [(w, Fraction(w, 2**64).limit_denominator(2**32 - 1).denominator) for w in words]
    retried = [choices for word, choices in fitted if word * choices % 2**64 < 2**64 % choices]
    assert retried
    for choices in retried:
        check(draw, "randint", shape=(20,), low=-5, high=choices - 5, seed=9)


@pytest.mark.parametrize("make", DRAWS.values(), ids=DRAWS)
def test_a_value_depends_on_its_position_alone(make):
    shape, size = (601, 503), 601 * 503
    lx.set_threads(1)
    whole = to_numpy(make(shape, seed=11))
    for threads, order in [(2, "C"), (5, "F")]:
        lx.set_threads(threads)
        assert_matches(make(shape, seed=11, order=order), whole)
    for offset in (1, 2, 3, size - 77):
        assert_matches(make((77,), seed=11, offset=offset), whole.ravel()[offset : offset + 77])


def test_a_negative_seed_stands_for_its_bits():
    assert lx.uniform((5,), seed=-2).tolist() == lx.uniform((5,), seed=2**64 - 2).tolist()


def test_each_call_advances_the_shared_stream_by_its_size():
    for _ in range(2):
        lx.seed(2**63 + 5)
        for number, make in enumerate(DRAWS.values()):
            assert make((7,)).tolist() == make((7,), seed=2**63 + 5, offset=7 * number).tolist()


def test_a_refused_call_leaves_the_shared_stream_alone():
    lx.seed(1)
    with pytest.raises(lx.Error):
        lx.uniform((4,), out=lx.empty((5,)))
    assert lx.uniform((4,)).tolist() == lx.uniform((4,), seed=1).tolist()


def test_randint_has_no_modulo_bias():
    x = to_numpy(lx.randint((10**6,), 0, 3 * 2**30, seed=1))
    assert np.mean(x < 2**30) == pytest.approx(1 / 3, abs=0.003)
    assert np.mean(x % 3 == 0) == pytest.approx(1 / 3, abs=0.003)


@pytest.mark.parametrize("dtype", FLOATS, ids=name_of)
def test_normal_has_its_moments(dtype):
    """The formula could be wrong in the docs, the oracle and the library alike."""
    x = convert(to_numpy(lx.normal((100_000,), 2, 3, TO_LONGAXIS[dtype], seed=1)), FLOAT64)
    z = (x - 2) / 3
    assert [z.mean(), z.var(), np.mean(z**4) / 3] == pytest.approx([0, 1, 1], abs=0.04)
    assert abs(np.mean(z[::2] * z[1::2])) < 0.02
