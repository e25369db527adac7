"""Settings, progress, and the listing of operators."""

import contextlib
from collections.abc import Callable, Iterator
from ctypes import CFUNCTYPE, byref, c_bool, c_char_p, c_double, c_int64, c_uint64, c_void_p

from ._library import Error, Status, ask, check, library
from ._values import int64


def version() -> str:
    return str(library.lx_version().decode())


def simd_target() -> str:
    return str(ask(c_char_p, library.lx_simd_target).value.decode())


def threads() -> int:
    return int(ask(c_int64, library.lx_threads).value)


def set_threads(count: int) -> None:
    check(library.lx_set_threads(c_int64(int64(count))))


def spilled_bytes() -> int:
    return int(ask(c_int64, library.lx_spilled_bytes).value)


def live_bytes() -> int:
    return int(ask(c_int64, library.lx_live_bytes).value)


def memory_limit() -> int:
    return int(ask(c_int64, library.lx_memory_limit).value)


def set_memory_limit(limit: int) -> None:
    check(library.lx_set_memory_limit(c_int64(int64(limit))))


def seed(value: int) -> None:
    if not -(2**63) <= value < 2**64:
        raise Error(Status.OVERFLOW, f"seed: {value} does not fit in 64 bits")
    check(library.lx_seed(c_uint64(value)))


def operators() -> dict[str, str]:
    """The signature of each operator in the loaded library, by name."""
    found = {}
    for index in range(library.lx_operator_count()):
        name, signature = c_char_p(), c_char_p()
        check(
            library.lx_operator_describe(c_int64(index), byref(name), byref(signature), None, None)
        )
        found[(name.value or b"").decode()] = (signature.value or b"").decode()
    return found


@contextlib.contextmanager
def progress(report: Callable[[str, float], bool | None]) -> Iterator[None]:
    """Calls report(name, fraction) during this thread's long calls. Returning True cancels."""
    callback = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_double)(
        lambda _context, name, fraction: bool(report(name.decode(), fraction))
    )
    outer, outer_context = c_void_p(), c_void_p()
    check(library.lx_progress(byref(outer), byref(outer_context)))
    check(library.lx_set_progress(callback, None))
    try:
        yield
    finally:
        check(library.lx_set_progress(outer, outer_context))


@contextlib.contextmanager
def no_grad() -> Iterator[None]:
    """This thread's calls within it are not recorded."""
    outer = ask(c_bool, library.lx_recording)
    check(library.lx_set_recording(c_bool(False)))
    try:
        yield
    finally:
        check(library.lx_set_recording(outer))
