"""The budget bounds what the process really holds, and it and the threads follow the cgroup."""

import os

import pytest

BUDGET = 256 << 20

# Handles are kept as bare numbers, so that Python's own objects stay out of the measurement.
FILL = f"""
import array
lx.sum(lx.ones(2**22))
lx.set_memory_limit(0)
lx.set_memory_limit({BUDGET})
kept, start = array.array("Q"), status("RssAnon")

def keep(x):
    kept.append(x.handle.value)
    x.handle = None

def fill(step):
    try:
        while status("RssAnon") - start < {BUDGET >> 9}:
            for _ in range(step.batch):
                step()
    except lx.Error as error:
        assert error.status == lx.Status.OUT_OF_MEMORY and "LONGAXIS_MEMORY_LIMIT" in str(error)
    return (status("RssAnon") - start) << 10

def arrays_of(size):
    step = lambda: keep(lx.ones(size))
    step.batch = 1 + 2**18 // (size + 100)
    return step
"""


def _is_near_the_budget(held):
    return 0.9 * BUDGET < int(held) < 1.1 * BUDGET


@pytest.mark.parametrize("size", [40, 16_400, 262_145, 600_000, 1_048_577])
def test_arrays_are_refused_once_they_hold_the_budget(host, size):
    assert _is_near_the_budget(host(FILL + f"print(fill(arrays_of({size})))"))


def test_handles_count(host):
    program = """
x = lx.ones(4)
step = lambda: keep(lx.detach(x))
step.batch = 5000
print(fill(step))
"""
    assert _is_near_the_budget(host(FILL + program))


def test_the_tape_counts_until_it_is_dropped(host):
    program = """
before = lx.live_bytes()
y = lx.track(lx.ones(4))

def step():
    global y
    y = lx.sin(y)

step.batch = 5000
print(fill(step))
del y
assert lx.live_bytes() == before
"""
    assert _is_near_the_budget(host(FILL + program))


def test_small_arrays_that_were_freed_do_not_stay_resident_beside_large_ones(host):
    program = """
fill(arrays_of(5000))
for handle in kept[:-1]:
    lx.Array(ctypes.c_void_p(handle))
print(fill(arrays_of(2**20)))
"""
    assert _is_near_the_budget(host(FILL + program))


REDIRECT = r"""
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FILE* fopen64(const char* path, const char* mode) {
  char moved[4096];
  snprintf(moved, sizeof moved, "%s%s", strstr(path, "/cgroup") ? getenv("ROOT") : "", path);
  return ((FILE* (*)(const char*, const char*))dlsym(RTLD_NEXT, "fopen64"))(moved, mode);
}

FILE* fopen(const char* path, const char* mode) { return fopen64(path, mode); }
"""
VERSION_1 = "5:cpuset:/other\n4:cpu,cpuacct:/job/step\n3:memory:/job/step\n"
VERSION_2 = "0::/job/step\n"
RAM = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
CORES = len(os.sched_getaffinity(0))


@pytest.mark.parametrize(
    ("groups", "files", "memory", "cores"),
    [
        (VERSION_2, {"job/step/memory.high": 2**30, "job/step/memory.max": "max"}, 2**30, CORES),
        (VERSION_2, {"job/memory.max": 2**29, "job/step/memory.high": 2**30}, 2**29, CORES),
        (VERSION_2, {"job/cpu.max": "100000 100000", "job/step/cpu.max": "max 100000"}, RAM, 1),
        (VERSION_2, {"cpu.max": "20000 100000"}, RAM, 1),
        (VERSION_2, {"job/step/cpu.max": "150000 100000"}, RAM, min(2, CORES)),
        (
            VERSION_1,
            {
                "memory/job/memory.limit_in_bytes": 2**30,
                "cpu/job/cpu.cfs_quota_us": 50_000,
                "cpu/job/cpu.cfs_period_us": 50_000,
                "cpu/job/step/cpu.cfs_quota_us": -1,
                "cpu/job/step/cpu.cfs_period_us": 100_000,
            },
            2**30,
            1,
        ),
    ],
)
def test_the_defaults_follow_the_cgroup(host, compiled, tmp_path, groups, files, memory, cores):
    contents = {f"sys/fs/cgroup/{name}": f"{text}\n" for name, text in files.items()}
    for name, text in (contents | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    program = "print(lx.memory_limit(), lx.threads())"
    found = host(program, LD_PRELOAD=compiled(REDIRECT), ROOT=str(tmp_path))
    assert found.split() == [str(memory // 10 * 9), str(cores)]
