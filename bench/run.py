"""Times longaxis beside NumPy and PyTorch, and prints a Markdown table."""

import argparse
import os
import statistics
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import longaxis as lx
from cases import CASES

NOISE = 0.1
AS_IS: dict[str, str] = {}
WITHOUT_CACHE = {"LONGAXIS_CACHE_LIMIT": "0"}
WITHOUT_AVX512 = {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"}


def measure(name: str, library: str, **settings: str) -> str:
    """In a process of its own, so that no library's threads or memory disturb another's."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    command = [sys.executable, str(Path(__file__).with_name("measure.py")), name, library]
    return subprocess.check_output(command, env=inherited | settings, text=True)


def peer_times(name: str) -> dict[str, float]:
    case = CASES[name]
    variants = [AS_IS, WITHOUT_AVX512] if case.sorts and lx.simd_target() == "avx512" else [AS_IS]
    times = {"numpy": min(float(measure(name, "numpy", **variant)) for variant in variants)}
    if case.torch:
        times["torch"] = float(measure(name, "torch", THP_MEM_ALLOC_ENABLE="1"))
    return times


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; all by default")
    names = parser.parse_args().cases or list(CASES)
    if unknown := [name for name in names if name not in CASES]:
        parser.error(f"there is no case {unknown[0]}")

    print(f"longaxis {lx.version()} ({lx.simd_target()}, {lx.threads()} threads),", end=" ")
    print(f"NumPy {version('numpy')}, PyTorch {version('torch')}. Times are in ms.\n")
    titles = ["case", "longaxis", "no cache", "NumPy", "PyTorch", "ratio", "no cache", "target"]
    row(*titles)
    row("---", *["---:"] * (len(titles) - 1))
    ratios = []
    for name in names:
        measure(name, "check")
        ours = [float(measure(name, "longaxis", **each)) for each in (AS_IS, WITHOUT_CACHE)]
        peers = peer_times(name)
        ratios.append([min(peers.values()) / time for time in ours])
        times = [*ours, peers["numpy"], peers.get("torch")]
        target = CASES[name].target
        row(
            name,
            *(f"{time * 1000:.0f}" if time else "" for time in times),
            *(f"{ratio:.1f}" for ratio in ratios[-1]),
            f"{target:g}" + ("" if ratios[-1][0] >= target * (1 - NOISE) else " (missed)"),
        )
    means = (f"{statistics.geometric_mean(column):.1f}" for column in zip(*ratios, strict=True))
    row("geometric mean", "", "", "", "", *means, "")


main()
