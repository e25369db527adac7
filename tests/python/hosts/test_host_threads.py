"""Our threads are few, and leave the host's own as they were."""

import os

import pytest

ONE_CORE = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
THREADED_SUM = """
assert lx.sum(lx.arange(2**22)).item() == 2**21 * (2**22 - 1)
"""


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("OMP_PROC_BIND", "true"),
        ("GOMP_CPU_AFFINITY", str(min(os.sched_getaffinity(0)))),
        ("OMP_DISPLAY_ENV", "true"),
        ("OMP_NUM_THREADS", "many"),
    ],
)
def test_openmps_variables_neither_pin_a_thread_nor_print(host, variable, text):
    program = f"""
lx.set_threads(3)
{THREADED_SUM}
threads = [int(task) for task in os.listdir("/proc/self/task")]
assert len(threads) == 3 and all(os.sched_getaffinity(each) == cores for each in threads)
"""
    assert host(program, "import os; cores = os.sched_getaffinity(0)", **{variable: text}) == ""


@pytest.mark.parametrize(
    ("variables", "count"),
    [
        ({"OMP_NUM_THREADS": "5"}, 5),
        ({"OMP_NUM_THREADS": "7,2"}, 7),
        ({"OMP_NUM_THREADS": "5", "LONGAXIS_NUM_THREADS": "3"}, 3),
        ({}, 1),
    ],
)
def test_the_thread_count_is_the_one_asked_for_or_that_of_the_cores(host, variables, count):
    assert int(host("print(lx.threads())", ONE_CORE, **variables)) == count


def test_a_pinned_caller_does_not_pin_the_helpers_that_it_starts(host):
    program = """
import time
cores, threads = os.sched_getaffinity(0), lambda: map(int, os.listdir("/proc/self/task"))
lx.set_threads(3)

def call():
    os.sched_setaffinity(0, [min(cores)])
    lx.sum(lx.arange(2**22))

caller = threading.Thread(target=call)
caller.start()
caller.join()
while status("Threads") > 3 or any(os.sched_getaffinity(each) != cores for each in threads()):
    time.sleep(0.01)  # a helper may not have had its turn yet
print(status("Threads"))
"""
    assert host(program) == "3\n"


def test_a_caller_that_loses_every_task_to_its_helpers_can_still_cancel(host, tmp_path):
    # On one core, a helper that wakes runs at once in the place of an idle-class caller.
    program = f"""
lx.set_threads(3)
{THREADED_SUM}
os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
try:
    with lx.progress(lambda *_: True):
        lx.save({str(tmp_path / "x.npy")!r}, lx.broadcast_to(lx.ones((1,), lx.int8), (2**30,)))
except lx.Error as error:
    print(error.status.name, end="")
"""
    assert host(program, ONE_CORE) == "CANCELLED"


def test_many_callers_share_one_set_of_helpers(host):
    program = """
lx.set_threads(64)
x, gate, totals = lx.broadcast_to(lx.arange(1024), (2**16, 1024)), threading.Barrier(16), []

def call():
    gate.wait()
    totals.append(lx.sum(x).item())

callers = [threading.Thread(target=call) for _ in range(16)]
for caller in callers:
    caller.start()
for caller in callers:
    caller.join()
assert totals == [2**16 * 512 * 1023] * 16
print(status("Threads"))
"""
    ending_callers = 16
    assert 1 < int(host(program)) <= max(64, os.cpu_count()) + ending_callers
