"""The files that release 1.1 wrote still open. Their folder's README says what each holds."""

from pathlib import Path

import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches

FIXTURES = Path(__file__).parents[2] / "fixtures" / "1.1"
GENOTYPES = np.array([[0, 5, -1], [45, 80, 125]], np.int8)
FLAGS = np.array([1, -128, 0], np.int8)


def test_npy_opens_with_its_code():
    found = lx.load(FIXTURES / "genotypes.npy")
    assert_matches(found, GENOTYPES)
    assert lx.missing(found) == (-1, False)


@pytest.mark.parametrize("ending", ["npz", "safetensors", "zarr", "h5"])
def test_each_member_opens_with_its_code(ending):
    found = lx.load_all(FIXTURES / f"coded.{ending}")
    codes = {name: lx.missing(x) for name, x in found.items()}
    assert codes == {"genotypes": (-1, False), "flags": (-128, True)}
    assert_matches(found["genotypes"], GENOTYPES)
    assert_matches(found["flags"], FLAGS)


def test_sharded_zarr_opens():
    assert_matches(lx.load(FIXTURES / "sharded.zarr"), np.arange(300, dtype=np.int16))
