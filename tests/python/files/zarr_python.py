"""zarr-python as a writer and a reader. It needs a newer NumPy, so it has a process of its own."""

import importlib
import os
import pickle
import subprocess
import sys
import unittest

import numpy as np


def _packed(x):
    """Each version of NumPy pickles arrays in its own way."""
    return x.dtype.str, x.shape, x.tobytes()


def _unpacked(dtype, shape, data):
    return np.frombuffer(data, dtype).reshape(shape)


def _ask(action, requests):
    python = os.environ.get("LONGAXIS_TEST_ZARR_PYTHON", "")
    if not os.path.exists(python):
        raise unittest.SkipTest("there is no zarr-python 3, which ./dev test gets with micromamba")
    own = {key: os.environ[key] for key in os.environ.keys() - {"LD_PRELOAD", "PYTHONPATH"}}
    command = [python, "-B", "-W", "ignore", __file__, action]
    return pickle.loads(subprocess.check_output(command, input=pickle.dumps(requests), env=own))


def write(requests):
    """Each is a path, an array, the rows that are written, and options of zarr.create_array."""
    _ask("write", [(str(path), _packed(x), rows, options) for path, x, rows, options in requests])


def read(paths):
    """The elements of each array, and its chunks, shards and attributes."""
    return [(_unpacked(*x), *rest) for x, *rest in _ask("read", list(map(str, paths)))]


def _write(zarr, path, packed, rows, options):
    x = _unpacked(*packed)
    if options.get("zarr_format") == 2 and "filters" in options:
        options["filters"] = list(
            map(importlib.import_module("numcodecs").get_codec, options["filters"])
        )
    root, _, name = path.partition(".zarr/")
    where = {"store": root + ".zarr", "name": name} if name else {"store": path}
    zarr.create_array(**where, shape=x.shape, dtype=x.dtype, **options)[rows] = x[rows]


def _read(zarr, path):
    root, _, name = path.partition(".zarr/")
    array = zarr.open_group(root + ".zarr", mode="r")[name] if name else zarr.open_array(path)
    return _packed(np.asarray(array[...])), array.chunks, array.shards, dict(array.attrs)


if __name__ == "__main__":
    import zarr

    requests = pickle.load(sys.stdin.buffer)
    if sys.argv[1] == "write":
        answers = [_write(zarr, *each) for each in requests]
    else:
        answers = [_read(zarr, each) for each in requests]
    pickle.dump(answers, sys.stdout.buffer)
