"""Arrays that are made from their shape alone."""

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, SEAMS, N, assert_follows, assert_repeats, host, poisoned, scratch_below


@pytest.mark.operators("empty")
def test_empty_gives_each_element_its_own_memory():
    before = lx.live_bytes()
    x = lx.empty((N,), lx.uint8)
    assert (x.shape, x.size) == ((N,), 4_294_967_305) and lx.live_bytes() - before >= N
    positions = [0, 5, 8, 2**31 + 5, EDGE, EDGE + 5, N - 1]
    for value, position in enumerate(positions):
        x[position] = value
    assert host(x)[positions].tolist() == list(range(7))


@pytest.mark.operators("zeros")
def test_zeros_clears_fresh_and_used_memory():
    out = poisoned((N,))
    assert_repeats(lx.zeros((N,), out=out), [0])
    host(out)[[0, EDGE + 5]] = 1
    del out
    with scratch_below(N + 2**26):
        assert_follows(lx.zeros((N,), lx.uint8), lambda i: 0 * i)


@pytest.mark.main_job
@pytest.mark.operators("ones")
def test_ones_fills_five_billion_elements():
    shape = (50_000_000, 100)
    x = lx.ones(shape, out=poisoned(shape))
    assert_repeats(x, [1])
    assert (lx.min(x).item(), lx.sum(x).item()) == (1, 5_000_000_000)


@pytest.mark.operators("full")
def test_full_reaches_the_last_element():
    assert_repeats(lx.full((N,), 77, out=poisoned((N,))), [77])


@pytest.mark.operators("arange")
@pytest.mark.primitive
def test_arange_works_from_the_whole_index():
    """float16 is the narrowest dtype that can hold it. It passes 0 just beyond 2^32."""
    step, zero = 2.0**-17, EDGE + 2
    x = lx.arange(-zero * step, (N - zero) * step, step, out=poisoned((N,), lx.float16))
    assert_follows(x, lambda i: ((i - zero) * step).astype(np.float16))


@pytest.mark.operators("arange")
def test_arange_rounds_once_past_the_precision_of_float32():
    x = lx.arange(1, 50_000_000, dtype=lx.float32)
    assert np.array_equal(host(x), np.arange(1, 50_000_000).astype(np.float32))


def _assert_pieces_agree(x, draw):
    """The property tests hold short draws at such offsets to an independent generator."""
    whole = host(x)
    for start in [0, *(seam - 991 for seam in SEAMS)]:
        assert np.array_equal(whole[start : start + 1000], host(draw((1000,), offset=start)))
    assert not np.array_equal(whole[:9], whole[EDGE:])


@pytest.mark.operators("uniform")
@pytest.mark.primitive
def test_uniform_does_not_repeat_or_reach_its_bound():
    def draw(shape, **options):
        return lx.uniform(shape, 1, 2, lx.float16, seed=1, **options)

    x = draw((N,), out=poisoned((N,), lx.float16))
    _assert_pieces_agree(x, draw)
    assert (lx.min(x).item(), lx.max(x).item()) == (1, 2 - 2**-10)


@pytest.mark.operators("normal")
def test_normal_does_not_repeat_and_has_long_tails():
    def draw(shape, **options):
        return lx.normal(shape, dtype=lx.float16, seed=1, **options)

    x = draw((N,), out=poisoned((N,), lx.float16))
    _assert_pieces_agree(x, draw)
    # About 8 values lie past 5.9 on each side, where 24 random bits could put none.
    assert -7.6 < lx.min(x).item() < -5.9 and 5.9 < lx.max(x).item() < 7.6


@pytest.mark.operators("randint")
def test_randint_does_not_repeat():
    def draw(shape, **options):
        return lx.randint(shape, 3, 200, lx.uint8, seed=1, **options)

    x = draw((N,), out=poisoned((N,)))
    _assert_pieces_agree(x, draw)
    assert (host(x).min(), host(x).max()) == (3, 199)


@pytest.mark.operators("randint")
def test_two_draws_from_one_stream_share_no_value():
    lx.seed(1)
    both = np.sort(np.concatenate([host(lx.randint((2**22,), 0, 2**62)) for _ in range(2)]))
    assert np.all(both[1:] != both[:-1])
