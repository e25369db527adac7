"""What happens when memory or threads run out."""

import os
import subprocess
import sys

import longaxis as lx
import pytest
from expectations import refused


def _leave(margin):
    lx.set_memory_limit(lx.live_bytes() + margin)


def test_a_refused_topk_mask_leaves_out_as_it_was():
    x, out = lx.uniform(4_000_000, seed=1), lx.ones(4_000_000, lx.bool)
    _leave(200_000)
    with refused(lx.Status.OUT_OF_MEMORY):
        lx.topk_mask(x, 50_000, out=out)
    _leave(10**7)
    assert int(lx.sum(out)) == 4_000_000


def test_work_in_several_steps_finishes_on_a_spent_budget():
    parts, out = [lx.ones(4), lx.ones(100_000)], lx.zeros(100_004)
    _leave(0)
    lx.concat(parts, out=out)
    assert out.tobytes() == parts[0].tobytes() + parts[1].tobytes()


def test_inserting_repeated_values_does_not_copy_them():
    x, positions = lx.zeros((2000, 1000), lx.uint8), lx.arange(2000)
    values = lx.broadcast_to(lx.ones(1000), (2000, 1000))
    _leave(8_000_000)
    assert int(lx.sum(lx.insert(x, positions, values, axis=0))) == 2_000_000


FEW_THREADS = """
import resource, longaxis as lx
x = lx.broadcast_to(lx.ones(1, lx.uint8), 2**26)
lx.set_threads(200)
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (60 << 20),) * 2)
print(int(lx.sum(x)))
"""


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer cannot run under such a cap")
def test_threads_that_the_system_refuses_are_done_without():
    done = subprocess.run([sys.executable, "-c", FEW_THREADS], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{2**26}\n", "")
