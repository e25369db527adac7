"""The checks that every operator gets, driven by its record."""

import re

import longaxis as lx
import numpy as np
import pytest
from draws import EMPTY_SHAPES, SHAPES
from dtypes import ALL, BOOL, FLOATS, INTEGERS, convert
from harness import MARGIN, OUTS, Call, random_call
from memory import LAYOUTS, POISON, Layout, Placed, canonical
from records import RECORDS

SIGNATURES = lx.operators()
WITH_OUT = [name for name in RECORDS if OUTS.get(name)]
WITH_INPUT = [name for name in RECORDS if re.match(r"\w+\(\w+: (array|operand)", SIGNATURES[name])]
WRITERS = [name for name, record in RECORDS.items() if record.writes_x]
ACCEPTED = {
    "all": ALL,
    "numbers": INTEGERS + FLOATS,
    "floats": FLOATS,
    "integers": INTEGERS,
    "integers and bool": [BOOL, *INTEGERS],
}


def test_every_operator_has_a_record():
    assert sorted(SIGNATURES) == sorted([*RECORDS, "grad"])


def check_all(calls):
    """Some random calls are rightly refused, but those show nothing about values or memory."""
    gave_results = [call.check() for call in calls]
    assert 3 * sum(gave_results) > len(gave_results), "too few calls gave results"


def test_calls_that_are_all_refused_do_not_pass(draw):
    flags = np.ones(3, BOOL)
    for calls in ([], [Call(draw, "negative", {"x": flags})]):
        with pytest.raises(AssertionError, match="too few calls"):
            check_all(calls)


@pytest.mark.parametrize("name", RECORDS)
def test_matches_its_oracle_in_every_dtype(draw, name):
    check_all(
        random_call(draw, name, dtype=dtype, layout=layout)
        for dtype in RECORDS[name].dtypes
        for layout in ["row_major"] * 4 + [None] * 4
    )


@pytest.mark.parametrize("name", [name for name in RECORDS if name != "permutation"])
def test_takes_the_dtypes_that_the_table_names(draw, name):
    """permutation has no dtype to vary."""
    accepted = ACCEPTED[lx._operators.ACCEPTS[name]]
    taken = [dtype for dtype in ALL if any(_takes(draw, name, dtype) for _ in range(6))]
    assert taken == [dtype for dtype in ALL if dtype in accepted]


def _takes(draw, name, dtype):
    """Makes a call in a dtype of the record, and converts its leading arrays, or else its dtype."""
    record = RECORDS[name]
    usual = dtype if dtype in record.dtypes else record.dtypes[0]
    arguments = record.make(draw, (3, 3), usual)
    if usual != dtype:
        arrays = {key: value for key, value in arguments.items() if isinstance(value, np.ndarray)}
        keys = ["a", "b"] if "b" in arguments else list(arrays)[:1]
        any_array = next(iter(arrays.values()), None)
        arguments |= {key: convert(arrays.get(key, any_array), dtype) for key in keys} or {
            "dtype": dtype
        }
    try:
        Call(draw, name, arguments).run()
    except lx.Error:
        return False
    return True


@pytest.mark.parametrize("name", RECORDS)
def test_matches_its_oracle_in_every_shape(draw, name):
    layouts = ("row_major", "column_major")
    check_all(random_call(draw, name, shape, layout=each) for shape in SHAPES for each in layouts)


@pytest.mark.parametrize("name", WITH_INPUT)
def test_matches_its_oracle_in_every_layout(draw, name):
    check_all(random_call(draw, name, layout=layout) for layout in LAYOUTS * 6)


@pytest.mark.parametrize("name", WITH_INPUT)
def test_reads_inputs_with_zero_strides(draw, name):
    draw.repeats = True
    check_all(random_call(draw, name) for _ in range(24))


@pytest.mark.parametrize("name", RECORDS)
def test_handles_empty_axes(draw, name):
    for shape in EMPTY_SHAPES * 3:
        call = random_call(draw, name, shape)
        (call.add_outs() if OUTS[name] and draw.chance(0.3) else call).check()


@pytest.mark.parametrize("name", RECORDS)
def test_handles_32_axes(draw, name):
    for _ in range(2):
        random_call(draw, name, tuple(draw.sample([2, 3, 2, 4] + [1] * 28, 32))).check()


@pytest.mark.parametrize("name", WITH_OUT)
def test_writes_out_in_every_layout_and_nothing_around_it(draw, name):
    check_all(random_call(draw, name).add_outs(layout) for layout in LAYOUTS * 4)


@pytest.mark.parametrize("name", [name for name in WITH_OUT if name in WITH_INPUT])
def test_out_may_start_where_an_input_does(draw, name):
    """Where the shapes and item sizes agree, out has the input's strides too."""

    def overlapping(call):
        if call.outs:
            holder, key = draw.choice(list(call.inputs()))
            which = draw.choice(list(call.outs))
            source, out = holder[key].layout, call.outs[which].layout
            if (source.shape, source.dtype.itemsize) == (out.shape, out.dtype.itemsize):
                out.strides, out.first, out.size = source.strides, source.first, source.size
            holder[key], call.outs[which] = _overlap(draw, holder[key], out, 0)
        return call

    dtypes = RECORDS[name].dtypes * 2
    check_all(overlapping(random_call(draw, name, dtype=dtype).add_outs()) for dtype in dtypes)


@pytest.mark.parametrize("name", [name for name in WITH_OUT if name in WITH_INPUT])
def test_out_may_partly_overlap_an_input(draw, name):
    def overlapping(layout):
        call = random_call(draw, name, layout=layout).add_outs(layout)
        if call.outs:
            holder, key = draw.choice(list(call.inputs()))
            which = draw.choice(list(call.outs))
            out = call.outs[which].layout
            holder[key], call.outs[which] = _overlap(draw, holder[key], out)
        return call

    check_all(map(overlapping, ["row_major", None] * 12))


@pytest.mark.parametrize("name", WRITERS)
def test_the_target_may_overlap_another_argument(draw, name):
    def overlapping_calls():
        for layout in ["row_major", None] * 40:
            call = random_call(draw, name, layout=layout)
            others = [(holder, key) for holder, key in call.inputs() if key != "x"]
            if others:
                (holder, key), x = draw.choice(others), call.arguments["x"]
                holder[key], call.arguments["x"] = _overlap(draw, holder[key], x.layout)
                yield call

    check_all(overlapping_calls())


def _overlap(draw, source: Placed, target: Layout, shift=None):
    """A copy of the source, and a target that starts `shift` bytes after it in the same memory."""
    if shift is None:
        item = target.dtype.itemsize
        anywhere = draw.randint(-target.size // item, source.layout.size // item)
        shift = item * draw.choice([1, -1, 3, -17, anywhere])
    start = MARGIN + max(0, -shift)
    size = start + max(source.layout.size, shift + target.size) + MARGIN
    memory = np.full(size, POISON, np.uint8)
    moved = Placed(source.layout, memory=memory, start=start).fill(draw, canonical(source.view))
    return moved, Placed(target, memory=memory, start=start + shift)
