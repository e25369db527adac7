"""Which results keep the missing-value code of their input."""

import longaxis as lx
import numpy as np
import pytest
from devices import CPU, TEST_DEVICE
from dtypes import TO_LONGAXIS
from harness import OUTS, random_call
from longaxis import Missing
from memory import Placed
from records import RECORDS

CODE, OUT_CODE = Missing(100, True), Missing(101)
VIEWS = {"slice", "reshape", "ravel", "transpose", "matrix_transpose", "moveaxis", "flip"}
VIEWS |= {"expand_dims", "squeeze", "diagonal", "broadcast_to", "detach", "evaluate", "lazy"}
LISTS = {"unstack", "split", "broadcast_arrays", "meshgrid"}
MOVES = {"copy", "to_device", "take", "take_along_axis", "index_select", "mask_select", "delete"}
MOVES |= {"roll", "tile", "repeat", "shuffle", "choice", "sort", "topk", "concat", "stack"}
MOVES |= {"unique_values", "unique_counts", "unique_inverse", "unique_all", "run_lengths"}
INT64 = np.dtype(np.int64)


def _coded(values, code, dtype=lx.int8):
    return lx.with_missing(lx.asarray(values, dtype=dtype), code)


def _with_code(value, code):
    if isinstance(value, list):
        return [_with_code(each, code) for each in value]
    if not isinstance(value, Placed):
        return TO_LONGAXIS[value] if isinstance(value, np.dtype) else value
    return lx.with_missing(value.array, code if value.view.dtype.kind in "iu" else None)


@pytest.mark.parametrize(
    "name", [name for name, each in RECORDS.items() if INT64 in each.dtypes and not each.writes_x]
)
def test_only_a_result_that_is_made_of_the_input_elements_keeps_their_code(draw, name):
    checked = 0
    for with_out in [False, bool(OUTS[name])] * 8:
        call = random_call(draw, name, (3, 3), INT64)
        if not isinstance(call.expected(), tuple):
            continue
        outs = call.add_outs().outs if with_out else {}
        arguments = {key: _with_code(value, CODE) for key, value in call.arguments.items()}
        arguments |= {key: _with_code(value, OUT_CODE) for key, value in outs.items()}
        results = getattr(lx._operators, name)(**arguments)
        results = results if isinstance(results, tuple | list) else [results]
        if any(x.dtype != lx.int64 for x in arguments.get("arrays", [])):
            continue
        kept = len(results) if name in LISTS else int(name in VIEWS | MOVES)
        assert list(map(lx.missing, results)) == [CODE] * kept + [None] * (len(results) - kept)
        checked += 1
    assert checked


def test_each_view_of_a_list_keeps_its_own_code():
    arrays = [_coded([1, 2], CODE), _coded([3], None), _coded([4], OUT_CODE)]
    for views in (lx.broadcast_arrays(*arrays), lx.meshgrid(*arrays)):
        assert [lx.missing(view) for view in views] == [CODE, None, OUT_CODE]


@pytest.mark.parametrize(
    ("values", "code", "dtype", "expected"),
    [
        ([2], CODE, lx.int8, CODE),
        ([], None, lx.int8, CODE),
        ([2], None, lx.int8, None),
        ([2], Missing(100), lx.int8, None),
        ([2], CODE, lx.int16, None),
        ([], None, lx.float32, None),
    ],
)
def test_a_join_has_the_code_that_its_parts_agree_on(values, code, dtype, expected):
    x, other = _coded([1], CODE), _coded(values, code, dtype)
    for parts in ([x, other], [other, x], [x, other, x]):
        assert lx.missing(lx.concat(parts)) == expected


def test_a_write_leaves_the_code_of_a_handle_as_it_was():
    x = _coded([1, 2], CODE)
    assert lx.missing(lx.add(x, 1, out=x)) is None
    assert lx.missing(lx.astype(x, lx.int8, out=x)) is None
    assert lx.missing(x) == CODE


def test_a_code_goes_to_a_device_and_back():
    there = lx.to_device(_coded([1, 2], CODE), TEST_DEVICE)
    assert lx.missing(lx.to_device(there, CPU)) == CODE
