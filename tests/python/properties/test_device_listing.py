"""Which devices there are and what memory they have, with and without a plug-in or a driver."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import longaxis as lx
import pytest
from devices import CPU
from expectations import refused
from memory import handle_bytes

PRELUDE = """
import longaxis as lx

cuda = lx.Device("cuda")

def refusal(call, status):
    try:
        call()
    except lx.Error as error:
        assert error.status == status, error
        return str(error)
    raise AssertionError("the call was not refused")
"""
REQUESTS = """
    print(lx.device_count())
    if lx.device_count() == 0:
        for call in (
            lambda: lx.zeros((3,), device=cuda),
            lambda: lx.to_device(lx.ones((3,)), cuda),
            lambda: lx.describe_device(cuda),
            lambda: lx.synchronize(cuda),
        ):
            print(refusal(call, lx.Status.DEVICE_ERROR))
    assert lx.sum(lx.arange(5)).item() == 10
"""


def _in_a_new_process(script, **settings):
    """The lines that it prints. The plug-in is chosen once in a process."""
    environment = {key: value for key, value in (os.environ | settings).items() if value}
    command = [sys.executable, "-B", "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_the_cpu_is_one_device():
    name, total, free = lx.describe_device(CPU)
    assert lx.device_count("cpu") == 1 and name and 0 <= free <= total
    lx.synchronize(CPU)


def test_a_device_past_the_last_is_named():
    for kind in ("cpu", "cuda"):
        absent = lx.Device(kind, lx.device_count(kind))
        for call in (lx.describe_device, lx.synchronize, lambda d: lx.ones((3,), device=d)):
            with refused(lx.Status.DEVICE_ERROR, f"{kind}:{absent.number}"):
                call(absent)


def test_each_device_has_a_name_and_memory(cuda):
    for number in range(lx.device_count()):
        device = lx.Device("cuda", number)
        name, total, free = lx.describe_device(device)
        assert name and 0 < free <= total
        assert lx.ones((3,), device=device).device == device
        lx.synchronize(device)


def test_device_memory_is_outside_the_budget_of_the_host(cuda):
    before = lx.live_bytes()
    lx.set_memory_limit(before + 2**20)
    x = lx.zeros((2**26,), lx.uint8, device=cuda)
    assert (lx.live_bytes(), x.item(-1)) == (before + handle_bytes(), 0)


def test_a_full_device_refuses_and_then_recovers(cuda):
    script = """
        free = lx.describe_device(cuda).free
        x, out = (lx.zeros((free // 9,), lx.float32, device=cuda) for _ in range(2))
        x[-1] = 7
        assert lx.describe_device(cuda).free < free // 4
        refusal(lambda: lx.copy(x), lx.Status.OUT_OF_MEMORY)
        refusal(lambda: lx.sort(x, out=out), lx.Status.OUT_OF_MEMORY)  # for its scratch
        del out
        assert lx.copy(x).item(-1) == 7
        del x
        assert lx.zeros((free // 4 * 3,), lx.uint8, device=cuda).item(-1) == 0
    """
    _in_a_new_process(script, LONGAXIS_EMULATED_MEMORY=str(2**24))


def test_a_reduction_keeps_to_its_scratch(cuda):
    """Columns of two pieces each would take 96 MiB for their states."""
    script = """
        rows, columns = 9, 2**21
        x = lx.broadcast_to(lx.arange(columns, device=cuda), (rows, columns))
        x, out = lx.copy(x, order="C"), lx.zeros((columns,), lx.int64, device=cuda)
        assert lx.max(x, axis=0, out=out).item(-1) == columns - 1
    """
    arrays, scratch = 10 * 2**24, 2**26
    _in_a_new_process(
        script, LONGAXIS_EMULATED_MEMORY=str(arrays + scratch), LONGAXIS_TILE_BYTES="64"
    )


def test_without_the_plug_in_a_request_says_where_it_was_looked_for(tmp_path):
    missing = str(tmp_path / "missing.so")
    count, *messages = _in_a_new_process(REQUESTS, LONGAXIS_CUDA_PLUGIN=missing)
    assert count == "0" and len(messages) == 4
    assert all(missing in message for message in messages), messages


def test_without_a_driver_a_request_says_so():
    library = re.search(r"/.*/liblongaxis\.so", Path("/proc/self/maps").read_text())[0]
    if not Path(library).with_name("liblongaxis_cuda.so").exists():
        pytest.skip("the CUDA plug-in is not built")
    count, *messages = _in_a_new_process(REQUESTS, LONGAXIS_CUDA_PLUGIN="")
    if count != "0":
        pytest.skip("this machine has a GPU")
    assert len(messages) == 4
    # With a driver but no card, CUDA says "no CUDA-capable device".
    assert all(re.search("driver|CUDA-capable", message) for message in messages), messages
