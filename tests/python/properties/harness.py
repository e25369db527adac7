"""Runs one call through the library and through its oracle, and compares them."""

import contextlib
import re

import longaxis as lx
import numpy as np
import pytest
from devices import CPU, TEST_DEVICE, Mirror
from dtypes import TO_LONGAXIS, RefusedError, name_of, numeric
from expectations import assert_matches, refused
from memory import LAYOUTS, Layout, Placed, address, canonical, place
from records import RECORDS

MARGIN = 64
OUTS = {name: re.findall(r"\b(out\w*): ", text) for name, text in lx.operators().items()}
TAKES_DEVICE = {name for name, text in lx.operators().items() if " device: " in text}


def _for_library(value, mirror):
    if isinstance(value, list):
        return [mirror.array(each) for each in value]
    if isinstance(value, np.dtype):
        return TO_LONGAXIS[value]
    return mirror.array(value) if isinstance(value, Placed) else value


def _for_oracle(value):
    if isinstance(value, list):
        return [canonical(each.view) for each in value]
    return canonical(value.view) if isinstance(value, Placed) else value


def _describe(value):
    if isinstance(value, list):
        return f"[{', '.join(map(_describe, value))}]"
    if not isinstance(value, Placed):
        return name_of(value) if isinstance(value, np.dtype) else repr(value)
    x = value.view
    strides = tuple(stride // x.itemsize for stride in x.strides)
    head = numeric(canonical(x).reshape(-1)[:8]).tolist()
    return f"<{name_of(x.dtype)} {x.shape}, strides {strides}, at {x.ctypes.data:#x}: {head}>"


class Call:
    """The arguments of one call, with every array in memory that the test can inspect."""

    def __init__(self, draw, name, arguments, layout=None):
        self.draw, self.name, self.record = draw, name, RECORDS[name]
        self.arguments, self.outs = dict(arguments), {}
        for key, value in arguments.items():
            if isinstance(value, list):
                self.arguments[key] = [place(draw, x, layout) for x in value]
            elif key == "x" and self.record.writes_x:
                self.arguments[key] = place(draw, value.copy(), layout, MARGIN)
            elif isinstance(value, np.ndarray):
                self.arguments[key] = place(draw, value, layout)

    def inputs(self):
        """Each array argument, as the container that holds it and its key there."""
        for key, value in self.arguments.items():
            if isinstance(value, list):
                yield from ((value, position) for position in range(len(value)))
            elif isinstance(value, Placed):
                yield self.arguments, key

    def expected(self):
        """A tuple with an expectation for each result, or the refusal."""
        try:
            results = self.record.oracle(**{k: _for_oracle(v) for k, v in self.arguments.items()})
        except RefusedError as refusal:
            return refusal
        return results if isinstance(results, tuple) else (results,)

    def add_outs(self, layout=None):
        expected = self.expected()
        if isinstance(expected, tuple):
            for key, result in zip(OUTS[self.name], expected, strict=True):
                like = np.zeros(result.shape, result.dtype)
                chosen = Layout(self.draw, like, layout or self.draw.choice(LAYOUTS))
                self.outs[key] = Placed(chosen, MARGIN)
        return self

    def run(self, device=TEST_DEVICE):
        """Whatever the device, what the call wrote is afterwards in the arguments' memory."""
        self.mirror = Mirror(device)
        given = self.arguments | self.outs
        arguments = {key: _for_library(value, self.mirror) for key, value in given.items()}
        if self.name in TAKES_DEVICE and device != CPU:
            arguments.setdefault("device", device)
        try:
            # The generated functions, since the namespace's nonzero splits its result.
            results = getattr(lx._operators, self.name)(**arguments)
        finally:
            self.mirror.copy_back()
        if self.record.writes_x:
            results = arguments["x"]
        results = tuple(results) if isinstance(results, tuple | list) else (results,)
        home = arguments.get("device", device if self.outs or any(self.inputs()) else CPU)
        for result in results:
            assert result.device == home, f"the result is on {result.device}, not {home}"
            result.mirror = self.mirror  # a view does not keep wrapped memory alive
        return results

    def check(self, device=TEST_DEVICE):
        """Whether the call gave results. If not, it was refused as its oracle says."""
        with self.described():
            return self._check(device)

    @contextlib.contextmanager
    def described(self):
        """Puts the arguments into the message of a failure."""
        try:
            yield
        except (Exception, pytest.fail.Exception) as error:
            listed = (f"{k}={_describe(v)}" for k, v in (self.arguments | self.outs).items())
            raise AssertionError(f"{self.name}({', '.join(listed)}): {error}") from error

    def _check(self, device):
        expected = self.expected()
        written = [self.arguments["x"]] if self.record.writes_x else list(self.outs.values())
        placed = [holder[key] for holder, key in self.inputs()] + list(self.outs.values())
        before = [each.memory.copy() for each in placed]
        if isinstance(expected, RefusedError):
            written = []
            with refused(expected.status, self.name):
                self.run(device)
        else:
            results = self.run(device)
            for result, wanted in zip(results, expected, strict=True):
                assert_matches(result, wanted)
            for result, target, wanted in zip(results, written, expected, strict=False):
                assert_matches(canonical(target.view), wanted)
                assert result.size == 0 or address(result) == address(self.mirror.array(target))
        for each, old in zip(placed, before, strict=True):
            writer = next((out for out in written if out.memory is each.memory), None)
            if writer:
                assert writer.changed_only_its_elements(old), "it wrote outside its result"
            else:
                assert np.array_equal(each.memory, old), "it changed an input"
        return not isinstance(expected, RefusedError)


def check(draw, name, layout=None, **arguments):
    Call(draw, name, arguments, layout).check()


def random_call(draw, name, shape=None, dtype=None, layout=None):
    record = RECORDS[name]
    shape = draw.shape() if shape is None else shape
    dtype = draw.choice(record.dtypes) if dtype is None else dtype
    return Call(draw, name, record.make(draw, shape, dtype), layout)
