"""The files that release 1.0 wrote still open. Their folder's README says what each holds."""

import math
import shutil
from pathlib import Path

import longaxis as lx
import numpy as np
import pytest
from dtypes import ALL, BFLOAT16, bits, name_of
from expectations import assert_matches
from samples import MODES, assert_same

FIXTURES = Path(__file__).parents[2] / "fixtures" / "1.0"


def squares(dtype, shape=(2, 3)):
    values = (5 * np.arange(math.prod(shape)) ** 2).reshape(shape)
    if dtype == BFLOAT16:
        return (bits(values.astype("float32")) >> 16).astype("uint16").view(BFLOAT16)
    return values.astype(dtype)


NPY_FILES = {
    **{name: squares(name) for name in ("bool", "int8", "uint16", "int64", "float16", "float64")},
    "column_major": squares("float32"),
    "scalar": np.array(2.5),
    "empty": squares("int32", (0, 3)),
    "created": squares("int16"),
}


def copy_of(name, folder):
    """The checkout may be read-only, and must stay as it is."""
    return shutil.copyfile(FIXTURES / name, folder / name)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", NPY_FILES)
def test_npy_opens(folder, name, mode):
    assert_matches(lx.load(copy_of(f"{name}.npy", folder), mode), NPY_FILES[name])


@pytest.mark.parametrize("name", ["stored.npz", "deflated.npz"])
def test_npz_opens(name):
    expected = {
        "counts": squares("uint8"),
        "слой/weights": NPY_FILES["column_major"],
        "scalar": NPY_FILES["scalar"],
        "empty": NPY_FILES["empty"],
    }
    assert_same(lx.load_all(FIXTURES / name), expected)


@pytest.mark.parametrize("mode", MODES)
def test_safetensors_opens(folder, mode):
    found = lx.load_all(copy_of("dtypes.safetensors", folder), mode)
    assert len(found) == 13
    for dtype in ALL[:13]:
        assert_matches(found[name_of(dtype)], squares(dtype))
