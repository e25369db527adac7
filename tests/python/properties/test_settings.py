"""Threads, the memory budget, progress, and the environment variables that set them."""

import os
import subprocess
import sys

import longaxis as lx
import pytest
from expectations import refused

PROBE = """
import longaxis as lx
try:
    lx.sum(lx.ones((1000,)))
    print(lx.threads(), lx.memory_limit(), lx.simd_target())
except lx.Error as error:
    print(error.status.name, error)
"""


def _probe(**variables):
    """The variables are read once, so each setting needs a process of its own."""
    done = subprocess.run(
        [sys.executable, "-c", PROBE], env=os.environ | variables, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_simd_target_is_the_one_asked_for():
    asked = os.environ.get("LONGAXIS_SIMD")
    assert lx.simd_target() in ([asked] if asked else ["avx512", "avx2", "neon", "baseline"])


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("123456789", 123456789),
        ("70000K", 70000 << 10),
        ("99M", 99 << 20),
        ("5G", 5 << 30),
        ("2T", 2 << 40),
    ],
)
def test_the_environment_sets_threads_and_the_memory_limit(text, limit):
    found = _probe(LONGAXIS_NUM_THREADS="7", LONGAXIS_MEMORY_LIMIT=text)
    assert found.split() == ["7", str(limit), lx.simd_target()]


@pytest.mark.skipif(
    "LONGAXIS_TEST_ONE_TARGET" in os.environ, reason="the sanitized build has one SIMD target"
)
def test_the_environment_sets_the_simd_target():
    assert _probe(LONGAXIS_SIMD="baseline").split()[-1] == "baseline"


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("LONGAXIS_SIMD", "mmx"),
        ("LONGAXIS_TILE_BYTES", "0"),
        ("LONGAXIS_CHUNK_BYTES", "many"),
        ("LONGAXIS_NUM_THREADS", "-3"),
        ("LONGAXIS_MEMORY_LIMIT", "12Q"),
        ("LONGAXIS_MEMORY_LIMIT", "99999999999T"),
        ("LONGAXIS_CACHE_LIMIT", "-1"),
    ],
)
def test_a_bad_variable_is_named(variable, text):
    found = _probe(**{variable: text})
    assert found.startswith("INVALID_ARGUMENT") and variable in found and text in found


@pytest.mark.parametrize("count", [-7, 1025, 2**32 + 1])
def test_a_bad_thread_count_is_named(count):
    with pytest.raises(lx.Error, match=str(count)):
        lx.set_threads(count)


def test_an_allocation_past_the_budget_gives_both_figures():
    before = lx.live_bytes()
    lx.set_memory_limit(50_000_000)
    with refused(lx.Status.OUT_OF_MEMORY, "zeros", 2**26, 50_000_000):
        lx.zeros((2**26,), lx.uint8)
    assert lx.live_bytes() == before


def test_freed_blocks_make_room_in_the_budget():
    lx.set_memory_limit(lx.live_bytes() + 2**26)
    for size in (40, 50, 60, 40):
        assert lx.empty((size << 20,), lx.uint8).size == size << 20


def test_a_call_that_runs_out_of_scratch_leaves_out_untouched():
    x, out = lx.uniform((200_000,), seed=1), lx.zeros((200_000,), lx.int64)
    before, limit = lx.live_bytes(), lx.memory_limit()
    lx.set_memory_limit(before + 1000)
    with refused(lx.Status.OUT_OF_MEMORY, "argsort"):
        lx.argsort(x, out=out)
    lx.set_memory_limit(limit)
    assert lx.live_bytes() == before and out.tobytes() == bytes(1_600_000)


def test_progress_names_the_operator_never_falls_and_can_cancel():
    endless = lx.broadcast_to(lx.arange(1000), (2**34, 1000))
    before, reports = lx.live_bytes(), []

    def report(name, fraction):
        reports.append((name, fraction))
        return len(reports) == 3

    with lx.progress(report), refused(lx.Status.CANCELLED):
        lx.sum(endless)
    names, fractions = zip(*reports, strict=True)
    assert names == ("sum",) * 3
    assert 0 <= fractions[0] <= fractions[1] <= fractions[2] <= 1
    assert lx.live_bytes() == before and lx.sum(endless[0]).item() == 499_500
