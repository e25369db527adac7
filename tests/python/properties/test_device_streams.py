"""Memory that is shared with a host program is ordered between its streams and ours."""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import c_int64, c_void_p

import longaxis as lx
import numpy as np
import pytest
from devices import CUDA
from emulator import INVALID_VALUE, LEGACY_STREAM, PER_THREAD_STREAM, Emulator
from expectations import assert_matches, refused
from longaxis._library import ask, library
from longaxis._values import dims, to_c_device
from memory import address

SIZE, UNORDERED = 100, -1
VALUES = np.arange(SIZE)
Deleter = ctypes.CFUNCTYPE(None, c_void_p)
# The function that exports each kind of tensor, and the offsets of its data and of its deleter.
KINDS = {
    "versioned": (library.lx_to_dlpack, 32, 16),
    "legacy": (library.lx_to_dlpack_legacy, 0, 56),
}
each_kind = pytest.mark.parametrize("kind", KINDS)


@contextlib.contextmanager
def exported(x: lx.Array, stream: int, kind: str = "versioned") -> Iterator[int]:
    """Gives the tensor's data, and afterwards calls its deleter."""
    export, data, deleter = KINDS[kind]
    tensor = ask(c_void_p, export, x.handle, c_void_p(stream)).value
    del x
    yield c_void_p.from_address(tensor + data).value
    Deleter(c_void_p.from_address(tensor + deleter).value)(tensor)


def watched(owner: lx.Array, on_release: Deleter) -> lx.Array:
    """Adopts the memory of a vector."""
    memory = c_void_p(address(owner)), owner.dtype.value, dims(owner.shape), None
    arguments = *memory, to_c_device(CUDA), False, on_release, None
    return lx.Array(ask(c_void_p, library.lx_wrap, *arguments))


def peek(data: int) -> list[int]:
    """What the device's memory holds now, with no wait."""
    return list((c_int64 * SIZE).from_address(data))


@pytest.fixture(params=["own", "legacy", "per_thread", "unordered", "another"])
def streams(request: pytest.FixtureRequest, emulator: Emulator) -> tuple[int, int]:
    """The stream that a consumer names, and the one that it uses."""
    own = emulator.new_stream()
    return {
        "own": (own, own),
        "legacy": (LEGACY_STREAM, LEGACY_STREAM),
        "per_thread": (PER_THREAD_STREAM, PER_THREAD_STREAM),
        "unordered": (UNORDERED, own),
        "another": (emulator.new_stream(), own),
    }[request.param]


def finished_vector() -> lx.Array:
    x = lx.evaluate(lx.arange(SIZE, device=CUDA))
    lx.synchronize(CUDA)
    return x


@each_kind
def test_only_the_stream_that_is_named_waits_for_queued_work(emulator: Emulator, kind: str) -> None:
    x, named, other = finished_vector(), emulator.new_stream(), emulator.new_stream()
    x += 7
    with exported(x, named, kind) as data:
        early, late = (emulator.queue_read(stream, data, SIZE) for stream in (other, named))
        emulator.synchronize(other)
        emulator.synchronize(named)
        assert_matches(early, VALUES)
        assert_matches(late, VALUES + 7)


@each_kind
def test_a_tensor_is_not_freed_under_its_reader(
    emulator: Emulator, streams: tuple[int, int], kind: str
) -> None:
    with exported(finished_vector(), streams[0], kind) as data:
        seen = emulator.queue_read(streams[1], data, SIZE)
    lx.synchronize(CUDA)
    emulator.synchronize()
    assert_matches(seen, VALUES)


def test_our_writes_follow_the_reads_of_a_deleted_tensor(
    emulator: Emulator, streams: tuple[int, int]
) -> None:
    x = finished_vector()
    with exported(x, streams[0]) as data:
        seen = emulator.queue_read(streams[1], data, SIZE)
    x += 7
    assert_matches(x, VALUES + 7)
    emulator.synchronize()
    assert_matches(seen, VALUES)


def test_our_reads_follow_the_writes_of_a_deleted_tensor(
    emulator: Emulator, streams: tuple[int, int]
) -> None:
    x = finished_vector()
    with exported(x, streams[0]) as data:
        emulator.queue_write(streams[1], data, -VALUES)
    assert_matches(x, -VALUES)


def test_a_consumer_may_destroy_its_stream_before_the_tensor(emulator: Emulator) -> None:
    x, stream = finished_vector(), emulator.new_stream()
    with exported(x, stream) as data:
        emulator.queue_write(stream, data, -VALUES)
        emulator.destroy(stream)
    assert_matches(x, -VALUES)


def test_a_tensor_is_kept_if_its_consumer_cannot_be_waited_for(emulator: Emulator) -> None:
    owner, releases = finished_vector(), []
    on_release = Deleter(releases.append)
    with (
        emulator.failing("cudaDeviceSynchronize", INVALID_VALUE),
        exported(watched(owner, on_release), LEGACY_STREAM),
    ):
        pass
    assert releases == []
    with exported(watched(owner, on_release), LEGACY_STREAM):
        pass
    assert len(releases) == 1


def test_a_refused_export_keeps_no_hold_on_the_array(emulator: Emulator) -> None:
    owner, stream, releases = finished_vector(), emulator.new_stream(), []
    on_release = Deleter(releases.append)
    x = watched(owner, on_release)
    emulator.destroy(stream)
    with refused(lx.Status.DEVICE_ERROR, "to_dlpack", "stream"):
        ask(c_void_p, library.lx_to_dlpack, x.handle, c_void_p(stream))
    del x
    assert len(releases) == 1


def test_a_consumer_waits_for_a_result_that_exporting_stores(emulator: Emulator) -> None:
    x, stream = finished_vector(), emulator.new_stream()
    with exported(x + 7, stream) as data:
        seen = emulator.queue_read(stream, data, SIZE)
        emulator.synchronize(stream)
        assert_matches(seen, VALUES + 7)


def test_a_consumers_write_does_not_reach_an_earlier_result(emulator: Emulator) -> None:
    for named in (emulator.new_stream(), UNORDERED):
        x = finished_vector()
        y, used = x + 7, emulator.new_stream() if named == UNORDERED else named
        lx.synchronize(CUDA)
        with exported(x, named) as data:
            emulator.queue_write(used, data, -VALUES)
            emulator.synchronize(used)
        assert_matches(y, VALUES + 7)


@pytest.mark.usefixtures("emulator")
def test_a_result_is_ready_for_a_caller_who_synchronized_before_asking_for_it() -> None:
    x = finished_vector()
    y, z, stored_since = x + 7, x + 8, x + 9
    lx.synchronize(CUDA)
    lx.evaluate(stored_since)
    assert peek(address(stored_since)) == (VALUES + 9).tolist()
    assert peek(address(y)) == (VALUES + 7).tolist()
    with exported(z, UNORDERED) as data:
        assert peek(data) == (VALUES + 8).tolist()


@pytest.mark.usefixtures("emulator")
def test_a_write_through_an_address_does_not_reach_an_earlier_result() -> None:
    x = finished_vector()
    y = x + 7
    lx.synchronize(CUDA)
    ctypes.memset(address(x), 0, 8 * SIZE)
    assert_matches(y, VALUES + 7)
