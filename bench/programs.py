"""The measurements that are not made from Python."""

import json
import subprocess
import tempfile
from pathlib import Path

BENCH = Path(__file__).parent


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def _run_c(name: str, *flags: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, name)
        _output("cc", "-O3", "-march=native", BENCH / "c" / f"{name}.c", "-o", program, *flags)
        return _output(program)


def memory_seconds() -> dict[str, float]:
    """For a GiB."""
    return dict(json.loads(_run_c("memory_speed", "-fopenmp", "-lm")))


def coded_milliseconds() -> dict[str, tuple[float, float]]:
    """For each call of R, with an NA code and without."""
    rows = (line.split("\t") for line in _output("Rscript", BENCH / "r/coded.R").splitlines())
    return {call: (float(coded), float(plain)) for call, coded, plain in rows}


def call_microseconds() -> dict[str, dict[str, float]]:
    """By language and call. Each program prints lines such as `add, 16 elements  0.3 us`."""
    flags = _output("pkg-config", "--cflags", "--libs", "longaxis").split()
    outputs = {
        "C": _run_c("call_cost", *flags),
        "Java": _output("java", BENCH / "java/CallCost.java"),
        "R": _output("Rscript", BENCH / "r/call_cost.R"),
        "Perl": _output("perl", BENCH / "perl/call_cost.pl"),
    }
    lines = {language: output.splitlines() for language, output in outputs.items()}
    return {
        language: {call: float(time) for call, time, _ in (line.rsplit(None, 2) for line in own)}
        for language, own in lines.items()
    }
