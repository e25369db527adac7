"""Times longaxis on a GPU beside PyTorch, CuPy and a device copy, and prints a Markdown table.

Each result is first checked against the CPU's. An emulated device rehearses at a tiny size, and
no time is printed, since it would say nothing about a GPU. The exit status is 1 for a wrong result,
and 3 if all are right but a target is not met.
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
from gpu_cases import Case, chains, operators
from gpu_device import CUDA, describe, is_emulated

CPU = lx.Device("cpu")
SIZE, REHEARSAL_SIZE = 2**28, 2**14
PARTS = {"operators": operators, "chains": chains}
WRONG_RESULT, MISSED_TARGET = 1, 3


class Peer(NamedTuple):
    module: Any
    upload: Callable[[Any], Any]
    wait: Callable[[], None]
    empty_cache: Callable[[], None]


def load_peers() -> dict[str, Peer]:
    torch, cupy = importlib.import_module("torch"), importlib.import_module("cupy")
    to_torch, pool = partial(torch.tensor, device="cuda"), cupy.get_default_memory_pool()
    return {
        "torch": Peer(torch, to_torch, torch.cuda.synchronize, torch.cuda.empty_cache),
        "cupy": Peer(cupy, cupy.asarray, cupy.cuda.runtime.deviceSynchronize, pool.free_all_blocks),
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


def checked_call(case: Case, on_host: list[lx.Array]) -> Callable[[], lx.Array] | None:
    """Our call on the device, or None if it fails or its result is not the CPU's."""
    wanted = np.from_dlpack(case.longaxis(CPU, *on_host))
    try:
        on_device = [lx.to_device(x, CUDA) for x in on_host]

        def call() -> lx.Array:
            return lx.evaluate(case.longaxis(CUDA, *on_device))

        found = np.from_dlpack(lx.to_device(call(), CPU))
    except lx.Error as error:
        print(f"longaxis failed: {error}", file=sys.stderr)
        return None
    if (found.shape, found.dtype) != (wanted.shape, wanted.dtype):
        return None
    close = np.isclose(found, wanted, case.tolerance, 0) if case.tolerance else found == wanted
    return call if np.count_nonzero(~close) <= case.near_ties * found.size else None


def measure(case: Case, peers: dict[str, Peer]) -> dict[str, float] | None:
    """The time of each library, or None if our result is wrong."""
    on_host = case.inputs()
    ours = checked_call(case, on_host)
    if ours is None:
        return None
    times = {"longaxis": best_time(ours, partial(lx.synchronize, CUDA))}
    for name, peer in peers.items():
        try:
            inputs = [peer.upload(np.from_dlpack(x)) for x in on_host]
            times[name] = best_time(partial(getattr(case, name), peer.module, *inputs), peer.wait)
            del inputs
            peer.empty_cache()  # or the three caches together would fill the card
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


def verdict(wrong: list[str], missed: list[str], uncompared: list[str]) -> int:
    """Prints it, and gives the exit status."""
    print()
    for title, names in [
        ("Wrong result", wrong),
        ("Missed a speed target", missed),
        ("Not compared, since a peer failed", uncompared),
    ]:
        if names:
            print(f"{title}: {', '.join(names)}")
    if wrong:
        return WRONG_RESULT
    print("Every result is right.")
    return MISSED_TARGET if missed or uncompared else 0


def rehearse(chosen: dict[str, Case]) -> int:
    print("This is a rehearsal: results are checked, no peer runs, and nothing is timed.\n")
    wrong = []
    for name, case in chosen.items():
        right = checked_call(case, case.inputs()) is not None
        print(f"{name}: {'right' if right else 'WRONG'}")
        wrong += [name] * (not right)
    return verdict(wrong, [], [])


def compare(chosen: dict[str, Case], copy: Case) -> int:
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
    wrong, missed, uncompared = [], [], []
    for name, case in chosen.items():
        times = measure(case, peers)
        cells = figures(case, times, copy_rate) if times else ["WRONG"]
        row(name, *cells)
        wrong += [name] * (times is None)
        missed += [name] * any("missed" in cell for cell in cells)
        uncompared += [name] * (times is not None and not peers.keys() <= times.keys())
    return verdict(wrong, missed, uncompared)


def main() -> int:
    known = [name for part in PARTS.values() for name in part(REHEARSAL_SIZE)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--part", choices=PARTS, help="only the cases of this part")
    arguments = parser.parse_args()
    parts = [PARTS[arguments.part]] if arguments.part else PARTS.values()

    print(describe())
    size = REHEARSAL_SIZE if is_emulated() else SIZE
    table = {name: case for part in parts for name, case in part(size).items()}
    if unknown := [name for name in arguments.cases if name not in table]:
        parser.error(f"there is no case {unknown[0]}")
    chosen = {name: table[name] for name in arguments.cases or table}
    return rehearse(chosen) if is_emulated() else compare(chosen, operators(size)["copy"])


if __name__ == "__main__":
    sys.exit(main())
