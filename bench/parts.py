"""The parts of the benchmark. Each takes the names of some cases, and gives tables."""

import json
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import longaxis as lx
from cases import CASES, size_and_dtype
from chains import CHAINS
from data import FLOATS, FULL_SIZE, INTEGERS, PATTERNS, Data
from jobs import JOBS
from measure import ROUNDS, Measurement, check, in_turns, measure, output_of
from measure_chains import PEERS, REUSES, measure_chain
from programs import call_microseconds, coded_milliseconds, memory_seconds
from sweep import Timing
from table import Cell, Table

NOISE = 0.1
MILLISECOND = 1e-3
MIB, GIB = 2**20, 2**30
WITHOUT_CACHE = {"LONGAXIS_CACHE_LIMIT": "0"}
WITHOUT_AVX512 = {"NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"}
HELD_TO_AVX2 = WITHOUT_AVX512 | {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ARROW_USER_SIMD_LEVEL": "AVX2",
    "FAISS_OPT_LEVEL": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "OPENBLAS_CORETYPE": "Haswell",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
}
# NumPy would take an hour to check each variation of a case at full size.
CHECKED_SIZE = 2**22


def _contenders(name: str) -> dict[str, Measurement]:
    case, timed = CASES[name], partial(measure, name, Data())
    runs = {
        "longaxis": partial(timed, "longaxis"),
        "no cache": partial(timed, "longaxis", **WITHOUT_CACHE),
        "NumPy": partial(timed, "numpy"),
    }
    if case.torch:
        runs["PyTorch"] = partial(timed, "torch", THP_MEM_ALLOC_ENABLE="1")
    # Where all are at the limit of memory, it takes more rounds to tell them apart.
    rounds = 2 * ROUNDS if case.target == 1 else ROUNDS
    found = dict(zip(runs, in_turns(*runs.values(), rounds=rounds), strict=True))
    if case.sorts and lx.simd_target() == "avx512":
        narrower = timed("numpy", **WITHOUT_AVX512)
        found["NumPy"] = min(found["NumPy"], narrower, key=lambda each: each.seconds)
    return found


def _seconds_to_move(bytes_of: Measurement, machine: dict[str, float]) -> float:
    """What the machine takes for the same reads and writes, with no other work."""
    copied = min(bytes_of.input_bytes, bytes_of.result_bytes)
    read, filled = bytes_of.input_bytes - copied, bytes_of.result_bytes - copied
    return (copied * machine["copy"] + read * machine["read"] + filled * machine["fill"]) / GIB


def peers(names: list[str]) -> Iterator[Table]:
    machine = memory_seconds()
    table = Table("The machine, ms for a GiB", list(machine))
    table.add(*(seconds / MILLISECOND for seconds in machine.values()))
    yield table

    times = ["longaxis", "no cache", "memory", "NumPy", "PyTorch"]
    table = Table("Beside the peers, ms", ["case", *times, "ratio", "ratio, no cache", "target"])
    ratios = []
    for name in names:
        case = CASES[name]
        check(name, Data())
        found = _contenders(name)
        seconds = {label: each.seconds for label, each in found.items()}
        if case.streams:
            seconds["memory"] = _seconds_to_move(found["longaxis"], machine)
        fastest = min(seconds[peer] for peer in ("NumPy", "PyTorch") if peer in seconds)
        ratios.append((fastest / seconds["longaxis"], fastest / seconds["no cache"]))
        milliseconds = (seconds[each] / MILLISECOND if each in seconds else None for each in times)
        table.add(case.title, *milliseconds, *ratios[-1], case.target)
        if ratios[-1][0] < case.target * (1 - NOISE):
            table.misses.append(f"{name}: a ratio of {ratios[-1][0]:.2f}, not {case.target}")
    means = map(statistics.geometric_mean, zip(*ratios, strict=True))
    table.add("geometric mean", *[None] * len(times), *means, None)
    yield table


def _chains_beside_peers(names: list[str]) -> Table:
    columns = ["chain", "longaxis", *PEERS, "ratio", "target", "peak extra memory, MiB"]
    table = Table("Chains, ms", columns)
    variables = {"THP_MEM_ALLOC_ENABLE": "1"} | (HELD_TO_AVX2 if lx.simd_target() == "avx2" else {})
    for name in names:
        chain = CHAINS[name]
        theirs = {
            peer: measure_chain(name, peer, **variables).seconds
            for peer in PEERS
            if peer != "jax.jit" or not chain.is_dynamic
        }
        rival = min(theirs, key=lambda peer: theirs[peer])
        ours, again = in_turns(
            partial(measure_chain, name, "longaxis"),
            partial(measure_chain, name, rival, **variables),
            rounds=2,
        )
        theirs[rival] = min(theirs[rival], again.seconds)
        ratio = theirs[rival] / ours.seconds
        extra = (ours.extra_bytes - chain.selection_bytes) / MIB
        milliseconds = (theirs[peer] / MILLISECOND if peer in theirs else None for peer in PEERS)
        table.add(
            chain.title,
            ours.seconds / MILLISECOND,
            *milliseconds,
            ratio,
            chain.target,
            max(extra, 0),
        )
        if ratio < chain.target * (1 - NOISE):
            table.misses.append(f"{name}: a ratio of {ratio:.2f}, not {chain.target}")
        if extra > 64:
            table.misses.append(f"{name}: {extra:.0f} MiB of extra memory")
    return table


def _reuses() -> Table:
    columns = ["program", "deferred, ms", "eager, ms", "deferred, MiB", "eager, MiB"]
    table = Table("Programs that deferring does not suit", columns)
    for name in REUSES:
        timed = partial(measure_chain, name, "longaxis", **WITHOUT_CACHE)
        both = in_turns(timed, partial(timed, LONGAXIS_DEFER="0"))
        times = [each.seconds / MILLISECOND for each in both]
        peaks = [(each.extra_bytes + each.result_bytes) / MIB for each in both]
        table.add(name, *times, *peaks)
        for what, (deferred, eager) in {"time": times, "memory": peaks}.items():
            if deferred > 1.2 * eager:
                table.misses.append(f"{name}: {deferred / eager:.2f} times the eager {what}")
    return table


def _coded_in_r() -> Table:
    table = Table("In R, ms", ["call", "with an NA code", "without"])
    for call, (coded, plain) in coded_milliseconds().items():
        table.add(call, coded, plain)
        if coded > 2 * (1 + NOISE) * plain:
            table.misses.append(f"{call}: {coded / plain:.1f} times as long with an NA code")
    return table


def chains(names: list[str]) -> Iterator[Table]:
    yield _chains_beside_peers(names)
    if names == list(CHAINS):
        yield _reuses()
        yield _coded_in_r()


def _job_beside_peers(name: str, folder: str) -> dict[str, Measurement]:
    variables = WITHOUT_CACHE | (HELD_TO_AVX2 if lx.simd_target() == "avx2" else {})

    def run(tool: str) -> str:
        script = str(Path(__file__).with_name("jobs.py"))
        return output_of(os.environ["FORMATS_PYTHON"], [script, name, tool, folder], variables)

    def measured(tool: str) -> Measurement:
        return Measurement(**json.loads(run(tool)))

    run("make")
    os.sync()
    tools = ["longaxis", *JOBS[name].peers]
    # A job of a second or two can fall wholly within one slow spell of the machine.
    found = in_turns(*(partial(measured, tool) for tool in tools), rounds=5, quick_seconds=10)
    return dict(zip(tools, found, strict=True))


def jobs(names: list[str]) -> Iterator[Table]:
    columns = ["job", "longaxis", "fastest peer", "its time", "ratio", "target"]
    table = Table("Whole jobs, ms", [*columns, "peak extra memory, MiB"])
    for name in names:
        job = JOBS[name]
        with tempfile.TemporaryDirectory() as folder:
            found = _job_beside_peers(name, folder)
        ours = found.pop("longaxis")
        peer, theirs = min(found.items(), key=lambda each: each[1].seconds)
        ratio = theirs.seconds / ours.seconds
        times = ours.seconds / MILLISECOND, peer, theirs.seconds / MILLISECOND
        table.add(job.title, *times, ratio, job.target, ours.extra_bytes / MIB)
        if ratio < job.target * (1 - NOISE):
            table.misses.append(f"{name}: a ratio of {ratio:.2f}, not {job.target}")
    yield table


def resources(names: list[str]) -> Iterator[Table]:
    settings = {
        "all threads": {"LONGAXIS_NUM_THREADS": str(lx.threads())},
        "one thread": {"LONGAXIS_NUM_THREADS": "1"},
    }
    if lx.simd_target() == "avx512":
        settings["AVX2"] = {"LONGAXIS_SIMD": "avx2"}
    columns = ["case", *(f"{label}, ms" for label in settings), "peak extra memory, MiB"]
    table = Table("Threads, instructions and memory", columns)
    for name in names:
        for variables in settings.values():
            check(name, Data(CHECKED_SIZE), **variables)
        runs = (partial(measure, name, Data(), "longaxis", **each) for each in settings.values())
        milliseconds = [each.seconds / MILLISECOND for each in in_turns(*runs, rounds=2)]
        extra = measure(name, Data(), **WITHOUT_CACHE).extra_bytes / MIB
        table.add(CASES[name].title, *milliseconds, extra)
    yield table


def sizes(names: list[str]) -> Iterator[Table]:
    counts = {f"2^{bits}": 2**bits for bits in (16, 20, 24, 28)} | {"2^32 + 9": 2**32 + 9}
    # The others need a square, floats, or more than 16 GiB. The sort takes a quarter of its size.
    shares = dict.fromkeys(("topk_10", "mask", "var", "cumsum_column", "ones", "add"), 1)
    shares |= dict.fromkeys(("sum", "argmax", "strided_copy", "insert_one"), 1) | {"sort": 4}
    table = Table("int8, ps for each element", ["case", *counts, "peak extra memory, MiB"])
    for name in (name for name in names if name in shares):
        check(name, Data(CHECKED_SIZE, "int8"))
        inputs = (Data(n * shares[name], "int8") for n in counts.values())
        runs = (partial(measure, name, data, "longaxis", **WITHOUT_CACHE) for data in inputs)
        found = dict(zip(counts.values(), in_turns(*runs), strict=True))
        each = {n: measurement.seconds / n * 1e12 for n, measurement in found.items()}
        extra = found[max(found)].extra_bytes / MIB
        table.add(name, *each.values(), extra)
        if (growth := each[max(each)] / each[FULL_SIZE]) > 1 + NOISE:
            table.misses.append(f"{name}: {growth:.2f} times the time for each element past 2^32")
        if extra > 64:
            table.misses.append(f"{name}: {extra:.0f} MiB of extra memory past 2^32")
    yield table


def cliffs(names: list[str]) -> Iterator[Table]:
    def per_byte(name: str, data: Data) -> float:
        check(name, replace(data, size=CHECKED_SIZE))
        found = measure(name, data)
        return found.seconds / (found.input_bytes + found.result_bytes)

    variations = {pattern: Data(pattern=pattern) for pattern in PATTERNS}
    variations["column-major"] = Data(column_major=True)
    variations |= {dtype: Data(dtype=dtype) for dtype in (*FLOATS, *INTEGERS) if dtype != "float32"}
    table = Table("Time for each byte, over that for uniform float32", ["case", *variations])
    for name in names:
        case, usual = CASES[name], per_byte(name, Data())
        cells: list[Cell] = []
        for label, data in variations.items():
            applies = data.dtype in case.dtypes and (
                label == data.dtype or case.inputs != size_and_dtype
            )
            ratio = per_byte(name, data) / usual if applies else None
            cells.append(ratio)
            if ratio and ratio > 3:
                table.misses.append(f"{name}, {label}: {ratio:.1f} times the time for each byte")
        table.add(name, *cells)
    yield table


def sweep(names: list[str]) -> Iterator[Table]:
    script = str(Path(__file__).with_name("sweep.py"))
    variables = {"LONGAXIS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    output = output_of(sys.executable, [script, *names], variables)
    timings = [Timing(**fields) for fields in json.loads(output)]
    slower = sorted((t for t in timings if t.is_slower), key=lambda t: -t.times_as_long)

    columns = [
        "operators",
        "timings",
        "slower",
        "over twice as long",
        "geometric mean of the ratios",
    ]
    table = Table("Beside NumPy, on one thread", columns)
    counts = len(names), len(timings), len(slower), sum(t.times_as_long > 2 for t in slower)
    table.add(*map(str, counts), 1 / statistics.geometric_mean(t.times_as_long for t in timings))
    if slower:
        table.misses.append(f"{len(slower)} of {len(timings)} timings are slower than NumPy's")
    yield table

    table = Table("Slower than NumPy, ms", ["call", "input", "longaxis", "NumPy", "times as long"])
    for each in slower:
        times = each.ours / MILLISECOND, each.numpy / MILLISECOND
        table.add(each.call, each.input, *times, each.times_as_long)
    yield table


def calls(_: list[str]) -> Iterator[Table]:
    costs = call_microseconds()
    table = Table("One call, µs", ["call", *costs])
    for call in costs["C"]:
        table.add(call, *(language[call] for language in costs.values()))
        if call.endswith(" 16 elements") and costs["C"][call] > 0.5:
            table.misses.append(f"{call}: {costs['C'][call]} µs from C")
    yield table


PARTS: dict[str, Callable[[list[str]], Iterator[Table]]] = {
    part.__name__: part for part in (peers, chains, jobs, resources, sizes, cliffs, sweep, calls)
}
