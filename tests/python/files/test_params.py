"""MXNet's .params files."""

import struct

import longaxis as lx
import numpy as np
import pytest
from samples import (
    MODES,
    SHAPES,
    assert_every_cut_is_refused,
    assert_refused,
    assert_same,
    assorted,
)
from writers import (
    PARAMS_V1,
    PARAMS_V2,
    PARAMS_V3,
    PARAMS_VERSIONS,
    params,
    params_record,
    params_shape,
)

X = np.arange(3, dtype=np.float32)


@pytest.fixture
def path(folder):
    return folder / "net-0000.params"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("version", PARAMS_VERSIONS)
def test_every_version_and_dtype_loads_and_maps(draw, path, version, mode):
    arrays = assorted(draw, [shape for shape in SHAPES if shape or version == PARAMS_V3])
    path.write_bytes(params([params_record(version, x) for x in arrays.values()], arrays))
    assert_same(lx.load_all(path, mode), arrays)


def test_bfloat16_loads(path):
    path.write_bytes(params([params_record(PARAMS_V2, np.array([0xBFC0], np.uint16), code=12)]))
    assert (lx.load(path).dtype, lx.load(path).item(0)) == (lx.bfloat16, -1.5)


@pytest.mark.parametrize(
    "placeholder",
    [
        params_shape(None, ()),
        params_shape(PARAMS_V1, ()),
        params_shape(PARAMS_V2, (), storage=-1),
        params_shape(PARAMS_V3, None),
        params_shape(PARAMS_V3, (2, -1)),
    ],
)
def test_a_placeholder_keeps_its_place_but_gives_no_array(path, placeholder):
    records = [params_record(None, X), placeholder, params_record(PARAMS_V2, -X)]
    path.write_bytes(params(records))
    assert_same(lx.load_all(path), {"arr_0": X, "arr_2": -X})
    path.write_bytes(params(records, "abc"))
    assert_same(lx.load_all(path), {"a": X, "c": -X})


@pytest.mark.parametrize("version", PARAMS_VERSIONS)
def test_a_file_cut_anywhere_is_refused(path, version):
    assert_every_cut_is_refused(path, params([params_record(version, X)], ["arg:weight"]))


def _claiming(version, shape):
    return params([params_shape(version, shape) + bytes(24)])


@pytest.mark.parametrize(
    ("contents", "status", "cause"),
    [
        (params([params_shape(PARAMS_V2, (3,), storage=1)]), "UNSUPPORTED", "sparse"),
        (params([params_shape(PARAMS_V2, (3,), storage=2)]), "UNSUPPORTED", "sparse"),
        (params([params_shape(PARAMS_V2, (3,), storage=9)]), "FORMAT_ERROR", "storage type 9"),
        (params([params_record(PARAMS_V2, X, code=13)]), "UNSUPPORTED", "dtype 13"),
        (_claiming(None, (2**32 - 1,)), "FORMAT_ERROR", 2**32 - 1),
        (_claiming(PARAMS_V1, (2**32 + 3,)), "FORMAT_ERROR", 2**32 + 3),
        (_claiming(PARAMS_V2, (2**32, 2**32)), "OVERFLOW", 2**32),
        (_claiming(PARAMS_V2, (-3,)), "FORMAT_ERROR", -3),
        (_claiming(PARAMS_V2, None), "FORMAT_ERROR", "rank -1"),
        (_claiming(PARAMS_V3, (1,) * 33), "UNSUPPORTED", "32 axes"),
        (struct.pack("<QQQ", 0x112, 0, 2**63), "UNSUPPORTED", 100_000),
        (params([params_record(None, X)], "ab"), "FORMAT_ERROR", "2 names"),
        (params([params_record(None, X)], [b"caf\xe9"]), "FORMAT_ERROR", "'caf\ufffd'"),
        (params([params_record(None, X)], [b"\xed\xa0\x80"]), "FORMAT_ERROR", "UTF-8"),
        (params([params_record(None, X)], ["x" * 4097]), "FORMAT_ERROR", 4096),
    ],
    ids=lambda each: "" if isinstance(each, bytes) else str(each),
)
def test_a_bad_record_is_refused(path, contents, status, cause):
    assert_refused(path, contents, lx.Status[status], cause)
