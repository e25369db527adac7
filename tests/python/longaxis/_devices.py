"""Lists devices, and waits for them."""

from ctypes import byref, c_char_p, c_int64
from typing import NamedTuple

from ._library import ask, check, library
from ._types import Device
from ._values import device_kind, to_c_device


class DeviceDescription(NamedTuple):
    """The memory figures are in bytes."""

    name: str
    total: int
    free: int


def device_count(kind: str = "cuda") -> int:
    """0 where the plug-in or the driver is missing."""
    return int(ask(c_int64, library.lx_device_count, device_kind(kind)).value)


def describe_device(device: Device) -> DeviceDescription:
    name, total, free = c_char_p(), c_int64(), c_int64()
    check(library.lx_device_describe(to_c_device(device), byref(name), byref(total), byref(free)))
    return DeviceDescription((name.value or b"").decode(), total.value, free.value)


def synchronize(device: Device) -> None:
    """Returns once the device has finished every call made so far."""
    check(library.lx_synchronize(to_c_device(device)))
