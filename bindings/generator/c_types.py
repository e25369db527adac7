"""How each type of the table is spelled in C and C++."""

from dataclasses import dataclass

from .table import Argument


@dataclass(frozen=True)
class Spelling:
    c: str
    cpp: str
    tag: str  # makes an lx_value of the C value {}
    none: str = ""  # the C value for "not given"
    is_none: str = ""  # tests the C value {} for it, unless tagging keeps it


_ARRAY = Spelling("lx_array", "Array", "lx_array_value({})", "NULL")
_ARRAYS = Spelling("lx_arrays", "std::vector<Array>", "lx_arrays_value({})")
_DIMS = Spelling(
    "lx_dims", "Dims", "lx_dims_value({})", "lx_dims_of(NULL, LX_NONE)", "{}.count == LX_NONE"
)
_INTEGER = Spelling("lx_dim_t", "int64_t", "lx_int({})", "LX_NONE", "{} == LX_NONE")
_SPELLINGS = {
    "array": _ARRAY,
    "indices": _ARRAY,
    "arrays": _ARRAYS,
    "index_arrays": _ARRAYS,
    "operand": Spelling("lx_value", "Operand", "{}", "lx_none()"),
    "scalar": Spelling("lx_value", "Scalar", "{}", "lx_none()"),
    "positions": Spelling("lx_value", "Positions", "{}", "lx_none()"),
    "subscripts": Spelling("lx_subscripts", "std::vector<Subscript>", "lx_subscripts_value({})"),
    "shape": _DIMS,
    "axes": _DIMS,
    "counts": _DIMS,
    "axis": _INTEGER,
    "count": _INTEGER,
    "bool": Spelling("bool", "bool", "lx_bool({})"),
    "dtype": Spelling("lx_dtype", "DType", "lx_int({})", "LX_NO_DTYPE", "{} == LX_NO_DTYPE"),
    "order": Spelling("lx_order", "Order", "lx_int({})"),
    "device": Spelling(
        "lx_device", "Device", "lx_device_value({})", "lx_no_device()", "{}.kind == LX_NO_DEVICE"
    ),
}


def spelling(argument: Argument) -> Spelling:
    if choice := argument.choice:
        return Spelling(f"lx_{choice.name}", choice.class_name, "lx_int({})")
    if argument.type == "bool" and argument.nullable:
        return Spelling("lx_value", "bool", "{}", "lx_none()")
    return _SPELLINGS[argument.type]


def c_default(argument: Argument) -> str:
    assert argument.default is not None
    if argument.default == "none":
        return spelling(argument).none
    if argument.choice:
        return argument.choice.constant(argument.default)
    if argument.type in ("scalar", "operand"):
        return f"lx_{'float' if '.' in argument.default else 'int'}({argument.default})"
    if argument.type in ("dtype", "order"):
        return f"LX_{argument.default.upper()}"
    return argument.default


def tagged(argument: Argument, expression: str) -> str:
    """The lx_value for a C expression of the argument's type."""
    spelled = spelling(argument)
    value = spelled.tag.format(expression)
    if argument.nullable and spelled.is_none:
        return f"{spelled.is_none.format(expression)} ? lx_none() : {value}"
    return value
