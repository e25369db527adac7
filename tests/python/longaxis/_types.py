"""The plain values of the Python layer."""

from types import EllipsisType
from typing import NamedTuple

Scalar = bool | int | float
Subscript = int | slice | EllipsisType | None


class Device(NamedTuple):
    kind: str = "cpu"
    number: int = 0


DEVICE_KINDS = ("cpu", "cuda")
