"""Times operators on files larger than memory, beside plain reads and writes of the same disk."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import longaxis as lx

BLOCK = 2**21
SAMPLE_BYTES = 8 * 2**30


@contextmanager
def timed(name: str, size: int) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds = time.perf_counter() - start
    print(f"| {name} | {size / 1e9:.1f} GB | {seconds:.1f} s | {size / seconds / 1e9:.2f} GB/s |")


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise SystemExit(f"the result is {found}, and should be {wanted}")


def evict(path: Path) -> None:
    """Drops a file that nothing maps from the page cache."""
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def plain_write(folder: Path) -> None:
    block = os.urandom(BLOCK)
    with tempfile.TemporaryFile(dir=folder) as file, timed("plain write and sync", SAMPLE_BYTES):
        for _ in range(SAMPLE_BYTES // BLOCK):
            file.write(block)
        os.fsync(file.fileno())


def plain_read(path: Path) -> None:
    evict(path)
    block = bytearray(BLOCK)
    with path.open("rb", buffering=0) as file, timed("plain read", path.stat().st_size):
        while file.readinto(block):
            pass


def spill(folder: Path) -> None:
    n = 2**32 + 1
    lx.set_spill_directory(folder)
    ones = lx.ones((n,), lx.float32)
    with timed("cumsum of 2^32 + 1 float32 ones, spilled", 4 * n):
        sums = lx.cumsum(ones)
    expect([sums.item(i) for i in (0, 2**24 - 1, 2**31 - 1, -1)], [1, 2**24, 2**31, 2**32])


def stream(folder: Path) -> None:
    n, path = 5 * 10**9, folder / "arange.npy"
    with timed("arange of 5e9 int64 into a new file, and flush", 8 * n):
        lx.flush(lx.arange(n, out=lx.create_file(path, lx.int64, (n,), overwrite=True)))
    expect(lx.load(path, "r").item(-1), n - 1)

    rows = 10_000
    first_column = n * (rows - 1) // 2
    cases: dict[str, tuple[Callable[[lx.Array], Any], int]] = {
        "sum": (lx.sum, n * (n - 1) // 2 - 2**64),
        "argmax": (lx.argmax, n - 1),
        "topk, k = 100": (lambda x: lx.topk(x, 100)[1][99], n - 100),
        "topk of each column, k = 10": (
            lambda x: lx.topk(lx.reshape(x, (-1, 1000)), 10, axis=0)[0][9, 0],
            n - 10_000,
        ),
        "column sums": (lambda x: lx.sum(lx.reshape(x, (rows, -1)), axis=0)[0], first_column),
    }
    # A disk's speed drifts, so each case stands between two plain reads.
    plain_read(path)
    for name, (compute, wanted) in cases.items():
        evict(path)
        with timed(name, 8 * n):
            expect(compute(lx.load(path, "r")).item(), wanted)
        plain_read(path)


def main() -> None:
    cases = {"write": plain_write, "spill": spill, "stream": stream}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="on a disk with 40 GB free")
    parser.add_argument("cases", nargs="*", help=f"some of {', '.join(cases)}")
    given = parser.parse_args()
    if unknown := set(given.cases) - set(cases):
        parser.error(f"there is no case {unknown.pop()}")
    print("| case | size | time | speed |\n| --- | --- | --- | --- |")
    for name in given.cases or cases:
        with tempfile.TemporaryDirectory(dir=given.folder) as folder:
            cases[name](Path(folder))


if __name__ == "__main__":
    main()
