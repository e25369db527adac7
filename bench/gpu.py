"""Times longaxis on a GPU beside PyTorch, CuPy and a device copy, and prints a Markdown table.

Each result is first checked against the CPU's. An emulated device rehearses at a tiny size, and
no time is printed, since it would say nothing about a GPU.
"""

import argparse
import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import longaxis as lx
import numpy as np
from gpu_cases import Case, cases

CPU, CUDA = lx.Device("cpu"), lx.Device("cuda")
SIZE, REHEARSAL_SIZE = 2**28, 2**14


class Peer(NamedTuple):
    module: Any
    upload: Callable[[Any], Any]
    wait: Callable[[], None]


def load_peers() -> dict[str, Peer]:
    torch, cupy = importlib.import_module("torch"), importlib.import_module("cupy")
    return {
        "torch": Peer(torch, lambda x: torch.tensor(x, device="cuda"), torch.cuda.synchronize),
        "cupy": Peer(cupy, cupy.asarray, cupy.cuda.runtime.deviceSynchronize),
    }


def best_time(call: Callable[[], Any], wait: Callable[[], None]) -> float:
    """Calls are queued in batches between two waits, so that Python's time hides behind them."""

    def batch(count: int) -> float:
        wait()
        start = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return (time.perf_counter() - start) / count

    batch(1)  # loads the kernels, and fills the memory pool
    once = batch(1)
    if once > 0.5:
        return once
    return min(batch(max(1, min(20, int(0.02 / once)))) for _ in range(5))


def agrees(case: Case, on_host: list[lx.Array], on_device: list[lx.Array]) -> bool:
    found = np.from_dlpack(lx.to_device(case.longaxis(CUDA, *on_device), CPU))
    wanted = np.from_dlpack(case.longaxis(CPU, *on_host))
    if (found.shape, found.dtype) != (wanted.shape, wanted.dtype):
        return False
    if case.exact:
        return bool(np.array_equal(found, wanted))
    # Sums round once from float64, and each side's normal is within 8 ULP of the formula.
    return bool(np.allclose(found, wanted, rtol=16 * 2.0**-23, atol=0))


def measure(case: Case, peers: dict[str, Peer]) -> dict[str, float] | None:
    """The time of each library, or None if our result is wrong."""
    on_host = case.inputs()
    on_device = [lx.to_device(x, CUDA) for x in on_host]
    if not agrees(case, on_host, on_device):
        return None
    ours = partial(case.longaxis, CUDA, *on_device)
    times = {"longaxis": best_time(ours, partial(lx.synchronize, CUDA))}
    for name, peer in peers.items():
        try:
            inputs = [peer.upload(np.from_dlpack(x)) for x in on_host]
            times[name] = best_time(partial(getattr(case, name), peer.module, *inputs), peer.wait)
        except Exception as error:  # a peer's refusal must not cost the other rows
            print(f"{name} failed: {error!r}", file=sys.stderr)
    return times


def figures(case: Case, times: dict[str, float], copy_rate: float) -> list[str]:
    def beside(found: float | None, target: float | None, form: str) -> list[str]:
        if found is None or target is None:
            return ["" if found is None else format(found, form), ""]
        return [format(found, form), format(target, form) + " (missed)" * (found < target)]

    ours, theirs = times["longaxis"], [times[name] for name in times if name != "longaxis"]
    fraction = case.traffic / ours / copy_rate if case.traffic else None
    listed = [times.get(name) for name in ("longaxis", "torch", "cupy")]
    return [
        *(f"{seconds * 1000:.3f}" if seconds else "failed" for seconds in listed),
        *beside(fraction, case.bandwidth, ".0%"),
        *beside(min(theirs) / ours if theirs else None, case.speedup, ".2f"),
    ]


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def rehearse(chosen: dict[str, Case]) -> bool:
    print("This is a rehearsal: results are checked, no peer runs, and no time is shown.\n")
    right = {name: measure(case, {}) is not None for name, case in chosen.items()}
    for name in chosen:
        print(f"{name}: {'right' if right[name] else 'WRONG'}")
    return all(right.values())


def compare(chosen: dict[str, Case], copy: Case) -> bool:
    peers = load_peers()
    print(", ".join(f"{name} {peer.module.__version__}" for name, peer in peers.items()))
    copy_times = measure(copy, peers)
    if copy_times is None or copy.traffic is None:
        sys.exit("a plain copy gives a wrong result")
    copy_rate = copy.traffic / min(copy_times.values())
    print(f"The fastest device copy reads and writes {copy_rate / 1e9:.0f} GB/s.", end=" ")
    print("Times are in ms; the ratio is the faster peer's time over ours.\n")
    titles = ["case", "longaxis", "PyTorch", "CuPy", "of a copy", "target", "ratio", "target"]
    row(*titles)
    row("---", *["---:"] * (len(titles) - 1))
    right, missed = True, []
    for name, case in chosen.items():
        times = measure(case, peers)
        cells = figures(case, times, copy_rate) if times else ["WRONG"]
        row(name, *cells)
        right &= times is not None
        missed += [name] * any("missed" in cell for cell in cells)
    if right and missed:
        sys.exit(f"every result is right, but these miss a target: {', '.join(missed)}")
    return right


def main() -> None:
    known = list(cases(REHEARSAL_SIZE))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(known)}; all by default")
    names = parser.parse_args().cases or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no case {unknown[0]}")
    try:
        card = lx.describe_device(CUDA).name
    except lx.Error as error:
        sys.exit(str(error))

    print(f"longaxis {lx.version()} on {card}")
    emulated = "emulated" in card.lower()
    table = cases(REHEARSAL_SIZE if emulated else SIZE)
    chosen = {name: table[name] for name in names}
    if not (rehearse(chosen) if emulated else compare(chosen, table["copy"])):
        sys.exit("a result differs from the CPU's")


if __name__ == "__main__":
    main()
