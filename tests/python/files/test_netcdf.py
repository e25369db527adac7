"""NetCDF as netCDF4 writes and reads it, and its conventions in the other formats."""

import json
import struct

import longaxis as lx
import netCDF4
import numpy as np
import pytest
from expectations import refused
from samples import assert_opens_as
from zarr_by_hand import write_zarr

CLASSIC = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]
every_format = pytest.mark.parametrize("form", [*CLASSIC, "NETCDF4"])
RAW = np.array([-3, -2, -1, 0, 1, 2, 100])
f4, i2 = np.float32, np.int16


@pytest.fixture
def path(tmp_path):
    return tmp_path / "x.nc"


def write(path, form, arrays, attributes=None, rows=slice(None)):
    """A name that starts with "r" has the unlimited dimension first."""
    with netCDF4.Dataset(path, "w", format=form) as file:
        file.title, file.levels = "odd", np.arange(3, dtype=i2)
        file.createDimension("time", None)
        for name, x in arrays.items():
            dimensions = [f"{name}_{axis}" for axis in range(x.ndim)]
            for dimension, extent in zip(dimensions, x.shape, strict=True):
                file.createDimension(dimension, extent)
            if name.startswith("r"):
                dimensions[0] = "time"
            own = dict(attributes or {})
            variable = file.createVariable(
                name, x.dtype, dimensions, fill_value=own.pop("_FillValue", None)
            )
            variable.setncatts(own)
            variable.set_auto_maskandscale(False)
            variable[rows if x.ndim else ...] = x[rows] if x.ndim else x


@every_format
def test_reads_fixed_and_record_variables_of_every_dtype(draw, path, form):
    codes = ["i1", "i2", "i4", "f4", "f8"] + ["u1", "u2", "u4", "i8", "u8"] * (
        form not in CLASSIC[:2]
    )
    shapes = {"scalar": (), "fixed": (5, 3, 41), "record": (30,), "records": (30, 7, 3)}
    arrays = {
        f"{kind}_{code}": draw.numpy.integers(0, 120, shape).astype(code)
        for code in codes
        for kind, shape in shapes.items()
    }
    write(path, form, arrays | {"label": np.array(list("abc"), "S1")})
    members = {each.name: each for each in lx.members(path)}
    assert "its dtype is" in members.pop("label").refusal
    assert {name: each.shape for name, each in members.items()} == {
        name: x.shape for name, x in arrays.items()
    }
    for name, x in arrays.items():
        assert_opens_as(path, x, name)


@pytest.mark.parametrize("form", CLASSIC)
def test_a_lone_record_variable_has_no_padding_and_may_be_streamed(path, form):
    x = np.arange(15, dtype="i1").reshape(5, 3)
    write(path, form, {"r": x})
    assert_opens_as(path, x)
    width, contents = 8 if form == CLASSIC[2] else 4, path.read_bytes()
    path.write_bytes(contents[:4] + b"\xff" * width + contents[4 + width :])
    assert_opens_as(path, x)


@pytest.mark.parametrize("form", CLASSIC)
def test_a_classic_file_cut_anywhere_is_refused(path, form):
    write(path, form, {"x": RAW.astype("i4"), "r": RAW.astype("f8")}, {"add_offset": 1.0})
    whole = path.read_bytes()
    for length in range(0, len(whole), 3):
        path.write_bytes(whole[:length])
        with refused(lx.Status.FORMAT_ERROR, path):
            lx.load_all(path)


def test_a_header_that_claims_too_much_is_refused(path):
    start = b"CDF\1" + struct.pack(">3I", 0, 0, 0)
    attribute = struct.pack(">3I4s2I", 12, 1, 1, b"a", 6, 2**31 - 1)
    for rest, cause in (
        (attribute, "larger than the limit"),
        (struct.pack(">2I", 12, 2**30), "limit"),
    ):
        path.write_bytes(start + rest)
        with refused(lx.Status.UNSUPPORTED, cause):
            lx.load(path)


CONVENTIONS = {
    "packed": (
        "i2",
        {"scale_factor": f4(0.1), "add_offset": f4(273.15), "_FillValue": i2(-2)},
        "f4",
    ),
    "packed finely": ("i2", {"scale_factor": 0.1, "missing_value": i2([-3, 100])}, "f8"),
    "packed widely": ("i4", {"add_offset": f4(0.5)}, "f8"),
    "packed in range": ("i2", {"scale_factor": f4(2), "valid_range": i2([-1, 2])}, "f4"),
    "range as unpacked": ("i2", {"scale_factor": f4(2), "valid_range": f4([0.5, 9.5])}, "f4"),
    "packed unsigned": ("i1", {"scale_factor": f4(2), "_Unsigned": "true", "_FillValue": -1}, "f4"),
    "float markers": ("f4", {"_FillValue": f4(-3), "missing_value": f4(100)}, "f4"),
    "float bounds": ("f8", {"valid_min": -1.5, "valid_max": 2.0}, "f8"),
    "integer marker": ("i2", {"_FillValue": i2(-1)}, "i2"),
    "integer markers": ("i4", {"_FillValue": -1, "missing_value": np.int32([100, 2])}, "i4"),
    "integer range": ("i2", {"valid_min": i2(0)}, "i2"),
    "unsigned": ("i1", {"_Unsigned": "true", "_FillValue": -1}, "u1"),
}


def assert_is(path, theirs, dtype, name=None):
    """What netCDF4 masks is NaN, or else the one code."""
    (missing,) = [each.missing for each in lx.members(path) if name in (None, each.name)]
    assert (missing is None) == (np.dtype(dtype).kind == "f")
    assert lx.missing(lx.load(path, name=name)) == missing
    assert_opens_as(path, theirs.astype(dtype).filled(missing.code if missing else np.nan), name)


@pytest.mark.filterwarnings("ignore:WARNING. valid_range")
@pytest.mark.parametrize("form", [CLASSIC[0], "NETCDF4"])
@pytest.mark.parametrize("case", CONVENTIONS)
def test_values_mean_what_the_attributes_say(path, form, case):
    stored, attributes, dtype = CONVENTIONS[case]
    write(path, form, {"x": RAW.astype(stored)}, attributes)
    with netCDF4.Dataset(path) as file:
        assert_is(path, file["x"][:], dtype)


@every_format
@pytest.mark.parametrize("fill_value", [None, False])
def test_what_is_masked_without_a_marker_is_missing(path, form, fill_value):
    masked = np.ma.masked_equal(RAW, 1)
    with netCDF4.Dataset(path, "w", format=form) as file:
        file.createDimension("n", len(RAW))
        for code in ("f4", "i4"):
            file.createVariable(code, code, ("n",), fill_value=fill_value)[:] = masked.astype(code)
    assert_is(path, masked, "f4", "f4")
    assert_is(path, masked, "i4", "i4")


@every_format
def test_every_variable_is_as_long_as_the_unlimited_dimension(path, form):
    lengths = {"t": 1, "longest": 5, "short": 2, "coded": 3, "unwritten": 0}
    with netCDF4.Dataset(path, "w", format=form) as file:
        file.createDimension("t", None)
        file.createDimension("z", 3)
        file.createVariable("z", "f4", ("t", "z"))[:1] = 7
        for name, length in lengths.items():
            dimensions = ("t",) if name == "t" else ("t", "z")
            fill = {"fill_value": -9} if name == "coded" else {}
            file.createVariable(name, "i2", dimensions, chunksizes=(2,) * len(dimensions), **fill)
            if length:
                file[name][:length] = length
    assert sorted(each.name for each in lx.members(path)) == sorted([*lengths, "z"])
    with netCDF4.Dataset(path) as file:
        for name, variable in file.variables.items():
            assert len(variable) == 5
            assert_is(path, variable[:], variable.dtype, name)


def test_a_zarr_from_xarray_is_unpacked_too(tmp_path):
    marked = np.ma.masked_equal(RAW, -2)
    write_zarr(tmp_path / "signed", RAW.astype("u1"), [4], attributes={"_Unsigned": "false"})
    assert_opens_as(tmp_path / "signed", RAW.astype("i1"))
    packing = {"scale_factor": 0.5, "add_offset": 1.0, "missing_value": float("nan")}
    write_zarr(tmp_path / "a", RAW.astype("i2"), [4], attributes=packing | {"_FillValue": -2})
    assert_is(tmp_path / "a", marked * 0.5 + 1, "f8")
    write_zarr(tmp_path / "b", RAW.astype("f4"), [4], attributes={"_FillValue": "AAAAAAAAAMA="})
    assert_is(tmp_path / "b", marked, "f4")

    zarray = {"zarr_format": 2, "shape": [7], "chunks": [7], "dtype": "<i8", "fill_value": -2}
    (tmp_path / ".zarray").write_text(json.dumps(zarray))
    (tmp_path / "0").write_bytes(RAW.tobytes())
    assert lx.members(tmp_path)[0].missing is None
    (tmp_path / ".zattrs").write_text('{"_ARRAY_DIMENSIONS": ["x"]}')
    assert_is(tmp_path, marked, "i8")
