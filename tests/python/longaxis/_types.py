"""The plain values of the Python layer."""

import enum
from types import EllipsisType
from typing import NamedTuple

Scalar = bool | int | float
Subscript = int | slice | EllipsisType | None


class DType(enum.Enum):
    bool = 0
    int8 = 1
    int16 = 2
    int32 = 3
    int64 = 4
    uint8 = 5
    uint16 = 6
    uint32 = 7
    uint64 = 8
    float16 = 9
    bfloat16 = 10
    float32 = 11
    float64 = 12

    def __repr__(self) -> str:
        return f"longaxis.{self.name}"


class Device(NamedTuple):
    kind: str = "cpu"
    number: int = 0


DEVICE_KINDS = ("cpu", "cuda")
