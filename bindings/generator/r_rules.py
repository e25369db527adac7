"""What R does differently, worked out from an operator's declaration alone."""

import json
import re

from .table import Argument, Operator

ARRAY_TYPES = frozenset({"array", "arrays", "operand", "indices"})
# Their results are elements of the input, so a missing-value code still means what it did.
MOVING_FAMILIES = frozenset({"indexing", "manipulation", "sorting", "splice"})
RESERVED = frozenset({"if", "else", "repeat", "while", "function", "for", "in", "next", "break"})


def name(identifier: str) -> str:
    plain = re.fullmatch(r"[A-Za-z]\w*", identifier) and identifier not in RESERVED
    return identifier if plain else f"`{identifier}`"


def string(text: str) -> str:
    return json.dumps(text)


def flag(value: bool) -> str:
    return "TRUE" if value else "FALSE"


def is_out(argument: Argument) -> bool:
    return argument.type == "array" and re.fullmatch(r"out(_\w+)?", argument.name) is not None


def input_types(operator: Operator) -> set[str]:
    return {argument.type for argument in operator.arguments if not is_out(argument)}


def broadcasts(operator: Operator) -> bool:
    types = input_types(operator)
    return "operand" in types or {"array", "shape"} <= types


def is_mirrored(operator: Operator) -> bool:
    """Seen with its axes reversed, an array is flat by column and aligned from its first axis."""
    return operator.flattens or broadcasts(operator)


def moves_elements(operator: Operator) -> bool:
    return operator.family in MOVING_FAMILIES


def gives_scalars(operator: Operator) -> bool:
    """Whether a result with no axes is an answer, and not an array that was asked for."""
    return not moves_elements(operator) and "shape" not in input_types(operator)


def result_type(operator: Operator, result: Argument) -> str:
    """Indices that belong to no one axis are coordinates, with a row for each."""
    of_every_axis = operator.flattens and not {"axis", "axes"} & input_types(operator)
    return "coordinates" if result.type == "indices" and of_every_axis else result.type


def default(operator: Operator, argument: Argument) -> str | None:
    if argument.default is None:
        return None
    if argument.default == "none":
        return "NULL"
    if argument.type in ("axis", "axes"):
        return _default_axis(operator.arguments[0], int(argument.default))
    if argument.type == "order":
        return string("column_major")
    if argument.type in ("dtype", "device"):
        return string(argument.default)
    spellings = {"true": "TRUE", "false": "FALSE", "inf": "Inf", "-inf": "-Inf", "nan": "NaN"}
    return spellings.get(argument.default, argument.default)


def _default_axis(subject: Argument, axis: int) -> str:
    if axis >= 0:
        return str(axis + 1)
    last = f"lx_ndim({name(subject.name)}{'[[1]]' * (subject.type == 'arrays')})"
    return last if axis == -1 else f"{last} - {-axis - 1}"


def parameters(operator: Operator) -> list[str]:
    defaults = [(name(each.name), default(operator, each)) for each in operator.arguments]
    return [label if value is None else f"{label} = {value}" for label, value in defaults]
