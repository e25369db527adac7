"""Ways to run the command, and to make files for it."""

import json
import re
import subprocess
from decimal import Decimal
from pathlib import Path

import longaxis as lx
import numpy as np
import writers

COMMAND = str(Path(lx.__file__).parents[2] / "bin/longaxis")


def run(*arguments, status=0):
    """An argument such as NAME=value goes to the environment."""
    words = [str(each) for each in arguments]
    variables = [word for word in words if re.match(r"[A-Z_]+=", word)]
    line = ["env", *variables, COMMAND, *(word for word in words if word not in variables)]
    done = subprocess.run(line, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stderr
    assert (done.stdout if status == 2 else done.stderr) == ""
    return done.stderr if status == 2 else done.stdout


def budget(size):
    """It may be smaller than --memory allows, so that small files pass it."""
    return f"LONGAXIS_MEMORY_LIMIT={size}"


def answer(*arguments, status=0):
    """Fractions come as Decimals, which keep every digit."""

    def not_json(word):
        raise ValueError(word)

    printed = run(*arguments, "--json", status=status)
    return json.loads(printed, parse_float=Decimal, parse_constant=not_json)


def refusal(*arguments):
    message = run(*arguments, status=2)
    assert re.fullmatch(r"longaxis: .+\n", message)
    return message


def number(value):
    return np.nan if value is None else float(value)


def npy(x, name="x.npy", missing=None):
    comment = "" if missing is None else f" # longaxis.missing: {missing}"
    Path(name).write_bytes(writers.npy_with_comment(np.asarray(x), comment))
    return name


def zarr(x, chunks, name="x.zarr"):
    """Of version 2, with no compression, so that a pass reads a known number of bytes."""
    empty_zarr(x.shape, chunks, x.dtype, name)
    for place in np.ndindex(*(-(-np.array(x.shape) // chunks))):
        part = x[tuple(slice(i * n, (i + 1) * n) for i, n in zip(place, chunks, strict=True))]
        padded = np.pad(part, [(0, n - m) for n, m in zip(chunks, part.shape, strict=True)])
        Path(name, ".".join(map(str, place))).write_bytes(padded.tobytes())
    return name


def empty_zarr(shape, chunks, dtype, name="x.zarr", fill_value=0):
    Path(name).mkdir()
    metadata = {"zarr_format": 2, "shape": shape, "chunks": chunks, "dtype": np.dtype(dtype).str}
    metadata |= {"compressor": None, "filters": None, "fill_value": fill_value, "order": "C"}
    Path(name, ".zarray").write_text(json.dumps(metadata))
    return name
