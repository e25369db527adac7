"""Files past 2 and 4 GiB."""

import os
import struct
import zipfile

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, N, assert_follows, assert_repeats, cycle, filled, host, periodic_sum


@pytest.mark.primitive
def test_numpy_reads_a_file_past_4_gib(x, path):
    lx.save(path, x)
    theirs = np.load(path, mmap_mode="r")
    assert (theirs.shape, theirs.dtype) == ((N,), np.uint8)
    assert_repeats(np.asarray(theirs), cycle())


@pytest.mark.primitive
def test_a_file_past_4_gib_from_numpy_loads_and_maps(x, path):
    np.save(path, host(x))
    for mode in (None, "r"):
        ours = lx.load(path, mmap=mode)
        assert (ours.shape, ours.dtype) == ((N,), lx.uint8)
        assert_repeats(ours, cycle())
    lx.load(path, mmap="r+")[EDGE + 5] = 255
    assert np.load(path, mmap_mode="r")[[5, EDGE + 5]].tolist() == [5, 255]


def test_a_file_past_2_gib_comes_back_whole_or_not_at_all(path):
    lx.save(path, filled((600_000_000,), 1, lx.float32))
    assert lx.sum(lx.load(path)).item() == 600_000_000
    os.truncate(path, 2**31 + 128)
    for mode in (None, "r"):
        with pytest.raises(lx.Error) as caught:
            lx.load(path, mmap=mode)
        assert caught.value.status == lx.Status.FORMAT_ERROR


def test_numpy_opens_an_archive_whose_members_pass_4_gib_only_together(x, path):
    half = EDGE // 2 + 5
    lx.save_all(path.with_suffix(".npz"), {"a": x[:half], "b": x[1 : half + 1], "c": x[:3]})
    with np.load(path.with_suffix(".npz")) as theirs:
        assert theirs.zip.getinfo("c.npy").header_offset > EDGE
        for start, name in enumerate("ab"):
            member = theirs[name]
            assert member.shape == (half,)
            assert_repeats(member, cycle(start))
        assert theirs["c"].tolist() == [0, 1, 2]


@pytest.mark.parametrize("compress", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
def test_a_member_past_4_gib_goes_to_numpy_and_back(x, path, compress):
    path = path.with_suffix(".npz")
    lx.save_all(path, {"x": x}, compress)
    with np.load(path) as archive:
        assert archive.zip.getinfo("x.npy").compress_type == compress * zipfile.ZIP_DEFLATED
        theirs = archive["x"]
    (np.savez_compressed if compress else np.savez)(path, theirs, np.arange(3))
    del theirs
    ours = lx.load_all(path)
    assert (ours["arr_0"].shape, ours["arr_1"].tolist()) == ((N,), [0, 1, 2])
    assert_repeats(ours["arr_0"], cycle())


def _sparse(path, start, end):
    """A file with N bytes of data, of which the last is 7."""
    with path.open("wb") as file:
        file.write(start)
        file.seek(N - 1, os.SEEK_CUR)
        file.write(b"\7" + end)


@pytest.mark.primitive
def test_every_mapped_format_reaches_past_4_gib(path):
    header = (
        f'{{"a":{{"dtype":"U8","shape":[{N}],"data_offsets":[0,{N}]}},'
        f'"b":{{"dtype":"U8","shape":[1],"data_offsets":[{N},{N + 1}]}}}}'
    )
    safetensors = struct.pack("<Q", len(header)) + header.encode(), b"\11"
    record = struct.Struct("<Iiiqiii")
    params = (
        struct.pack("<QQQ", 0x112, 0, 2) + record.pack(0xF993FAC9, 0, 1, N, 1, 0, 3),
        record.pack(0xF993FAC9, 0, 1, 1, 1, 0, 3) + b"\11" + struct.pack("<Q", 0),
    )
    for start, end in (safetensors, params):
        _sparse(path, start, end)
        first, second = lx.load_all(path, "r").values()
        assert (first.shape, first.item(-1), second.tolist()) == ((N,), 7, [9])
        tail = lx.load_raw(path, lx.uint8, (2,), offset=len(start) + N - 2, mmap="r")
        assert tail.tolist() == [0, 7]


@pytest.mark.primitive
def test_safetensors_offsets_pass_4_gib(x, path):
    lx.save_all(path.with_suffix(".safetensors"), {"x": x, "after": x[7:9]})
    ours = lx.load_all(path.with_suffix(".safetensors"), "r")
    assert (ours["x"].shape, ours["after"].tolist()) == ((N,), [7, 8])
    assert_repeats(ours["x"], cycle())


@pytest.mark.primitive
@pytest.mark.usefixtures("spilling")
def test_a_spilled_result_passes_4_gib(x):
    limit = lx.memory_limit()
    lx.set_memory_limit(lx.live_bytes() + 2**26)
    try:
        assert_follows(lx.cumsum(x, dtype=lx.uint8), lambda i: periodic_sum(i + 1) % 256)
    finally:
        lx.set_memory_limit(limit)
