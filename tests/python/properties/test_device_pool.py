"""The pool keeps up to a quarter of the device idle, whatever is live."""

import longaxis as lx
import pytest
from devices import CUDA
from emulator import Emulator, run_afresh

MIB = 2**20
CAPACITY = 64 * MIB


def _check_idle_memory(live: int) -> None:
    emulator = Emulator()
    _live = lx.empty((live,), lx.uint8, device=CUDA)
    for dropped in (4 * MIB, CAPACITY - live):
        for wait in (lambda: lx.synchronize(CUDA), emulator.synchronize):
            lx.empty((dropped,), lx.uint8, device=CUDA)
            wait()
            assert emulator.reserved_bytes() - live == min(dropped, CAPACITY // 4)
            assert lx.describe_device(CUDA).free == CAPACITY - live
    del _live
    emulator.synchronize()
    assert emulator.reserved_bytes() == CAPACITY // 4


@pytest.mark.usefixtures("emulator")
@pytest.mark.parametrize("live", [MIB, 40 * MIB])
def test_idle_memory_is_kept_up_to_a_quarter_of_the_device(
    monkeypatch: pytest.MonkeyPatch, live: int
) -> None:
    monkeypatch.setenv("LONGAXIS_EMULATED_MEMORY", str(CAPACITY))
    run_afresh(_check_idle_memory, live)
