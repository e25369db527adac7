"""Archives with a size or an offset on either side of 2^32 - 1, where zip64 takes over."""

import struct
import zipfile

import longaxis as lx
import numpy as np
import pytest

LIMIT = 2**32 - 1
NPY_HEADER_BYTES = 128
# The bytes before the elements of a first member named "a".
LEAD = 30 + len("a.npy") + NPY_HEADER_BYTES
AROUND = [
    pytest.param(-1, marks=pytest.mark.exhaustive),
    0,
    pytest.param(1, marks=pytest.mark.exhaustive),
]


def _save_and_open(path, size, compress=False):
    """Gives the zip entries of `size` sevens and of a small array after them."""
    path = path.with_suffix(".npz")
    sevens = lx.broadcast_to(lx.full((1,), 7, lx.uint8), (size,))
    lx.save_all(path, {"a": sevens, "b": lx.arange(3)}, compress)
    assert lx.load(path, name="b").tolist() == [0, 1, 2]
    ours = lx.load(path, name="a")
    assert (ours.shape, lx.sum(ours).item()) == ((size,), 7 * size)
    del ours
    with np.load(path) as theirs:
        assert theirs["b"].tolist() == [0, 1, 2]
        assert theirs["a"].shape == (size,)  # reading it checks its checksum
        return theirs.zip.infolist()


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("step", AROUND)
def test_a_member_of_about_the_limit_opens(path, step, compress):
    first, _ = _save_and_open(path, LIMIT + step - NPY_HEADER_BYTES, compress)
    assert first.file_size == LIMIT + step
    if step >= 0:  # a reader that streams goes by the entry's own header
        with path.with_suffix(".npz").open("rb") as file:
            field = struct.unpack_from("<HHQQ", file.read(LEAD), 30 + len("a.npy"))
        assert field == (1, 16, first.file_size, first.compress_size)


@pytest.mark.parametrize(
    "step", [AROUND[0], pytest.param(0, marks=pytest.mark.primitive), AROUND[2]]
)
def test_a_member_at_about_the_limit_opens(path, step):
    _, second = _save_and_open(path, LIMIT + step - LEAD)
    assert second.header_offset == LIMIT + step


@pytest.mark.parametrize("step", AROUND)
def test_a_directory_at_about_the_limit_opens(path, step):
    _save_and_open(path, LIMIT + step - 2 * LEAD - 3 * 8)
    with zipfile.ZipFile(path.with_suffix(".npz")) as archive:
        assert archive.start_dir == LIMIT + step
