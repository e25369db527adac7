"""Archives with a size or an offset of 2^32 - 1, in which libzip left the zip64 field empty."""

import struct
import zlib

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from writers import npy

LIMIT = 2**32 - 1


def _listing(name, offset, packed, size, checksum=0, method=0):
    numbers = (size, packed, offset)
    wide = [each for each in numbers if each >= LIMIT] if max(numbers) > LIMIT else []
    extra = struct.pack(f"<HH{len(wide)}Q", 1, 8 * len(wide), *wide) * (max(numbers) >= LIMIT)
    size, packed, offset = (min(each, LIMIT) for each in numbers)
    fields = (45, 45, 0, method, 0, 33, checksum, packed, size, len(name), len(extra), 0, 0, 0, 0)
    return b"PK\1\2" + struct.pack("<6H3I5H2I", *fields, offset) + name + extra


def _write_sparse(path, offset, packed, size):
    """A deflated entry that is all a hole, and then a small array at `offset`."""
    name, data = b"small.npy", npy(np.arange(3))
    checksum = zlib.crc32(data)
    fields = (45, 0, 0, 0, 33, checksum, len(data), len(data), len(name), 0)
    entry = b"PK\3\4" + struct.pack("<5H3I2H", *fields) + name + data
    directory = _listing(b"large.npy", 0, packed, size, method=8)
    directory += _listing(name, offset, len(data), len(data), checksum)
    start = offset + len(entry)
    end = b"PK\6\6" + struct.pack("<Q2H2I4Q", 44, 45, 45, 0, 0, 2, 2, len(directory), start)
    end += b"PK\6\7" + struct.pack("<IQI", 0, start + len(directory), 1)
    end += b"PK\5\6" + struct.pack("<4H2IH", 0, 0, 2, 2, len(directory), min(start, LIMIT), 0)
    with path.open("wb") as file:
        file.write(b"PK\3\4")
        file.seek(offset)
        file.write(entry + directory + end)


@pytest.mark.parametrize("step", [-1, 0, 1])
@pytest.mark.parametrize("numbers", ["offset", "packed", "size", "packed size", "offset size"])
def test_an_archive_opens_on_both_sides_of_the_limit(folder, numbers, step):
    layout = {"offset": 2**33, "packed": 2**31, "size": 2**31}
    _write_sparse(folder / "x.npz", **layout | dict.fromkeys(numbers.split(), LIMIT + step))
    assert lx.load(folder / "x.npz", name="small").tolist() == [0, 1, 2]


def test_a_directory_that_could_not_be_read_back_is_not_written(folder):
    x = lx.arange(1)
    with refused(lx.Status.INVALID_ARGUMENT, "zip directory", 64 << 20):
        lx.save_all(folder / "x.npz", {f"{index:4000}": x for index in range(17_000)})
    assert list(folder.iterdir()) == []
