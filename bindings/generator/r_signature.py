"""What R does differently, worked out from an operator's declaration alone."""

import json
import re

from .table import Argument, Operator

ARRAY_TYPES = frozenset({"array", "arrays", "operand", "indices"})
# Their results are elements of the input, so a missing-value code still means what it did.
MOVING_FAMILIES = frozenset(
    {"indexing", "picking", "coordinates", "manipulation", "views", "joining", "splice"}
    | {"sorting", "sets", "sampling", "gradients", "runs"}
)
# The end of a half-open range from 0 is its last position from 1, so R does not shift these.
RANGE_ENDS = frozenset({"ends", "offsets"})
# Their result is the same array in another form, so it keeps the names.
COPYING = frozenset({"copy", "astype", "to_device", "track", "detach"})
# To the library NaN is the largest value, but to R's users NA is never among the best.
# Nor does it equal another NA, and so make a run.
SKIPPING_NA = frozenset({"topk", "topk_mask", "run_lengths"})
# Even without skip, a position or a rank of 0 in their result stands for none.
WITH_GAPS = frozenset({"nearest", "rank"})
RESERVED = frozenset({"if", "else", "repeat", "while", "function", "for", "in", "next", "break"})


def name(identifier: str) -> str:
    plain = re.fullmatch(r"[A-Za-z]\w*", identifier) and identifier not in RESERVED
    return identifier if plain else f"`{identifier}`"


def string(text: str) -> str:
    return json.dumps(text)


def flag(value: bool) -> str:
    return "TRUE" if value else "FALSE"


def input_types(operator: Operator) -> set[str]:
    return {argument.type for argument in operator.arguments if not argument.is_out}


def has_counts_by_axis(operator: Operator) -> bool:
    """Counts go with the axes that are listed or, if none can be, with those of the input."""
    return input_types(operator) & {"counts", "axes"} == {"counts"}


def broadcasts(operator: Operator) -> bool:
    types = input_types(operator)
    # The q of quantile is not matched with the input, and the rtol of pinv only with its stack.
    of_operands = "operand" in types and "axes" not in types and not operator.on_host
    of_shapes = {"array", "shape"} <= types or has_counts_by_axis(operator)
    return operator.broadcasts or of_operands or of_shapes


def is_mirrored(operator: Operator) -> bool:
    """Seen with its axes reversed, an array is flat by column and aligned from its first axis."""
    # Index arrays name leading axes, so only their own are reversed: see r/R/alignment.R.
    is_possible = "index_arrays" not in input_types(operator)
    return is_possible and (operator.flattens or broadcasts(operator))


def moves_elements(operator: Operator) -> bool:
    return operator.family in MOVING_FAMILIES and operator.arguments[0].type in ("array", "arrays")


def picks_elements(operator: Operator) -> bool:
    """Where such a reduction has skipped everything, it gives the value that it skipped."""
    names = {argument.name for argument in operator.arguments}
    return "skip" in names and ("dtype" not in names or operator.family == "windows")


def is_plain(operator: Operator) -> bool:
    """Whether it has no positions, and no axes with a fixed place: see r/R/alignment.R."""
    has_positions = input_types(operator) & {"indices", "positions", "subscripts", "index_arrays"}
    has_mask = any(argument.name == "mask" for argument in operator.arguments)
    return not has_positions and not has_mask and operator.name not in ("matmul", "solve", "grad")


def gives_scalars(operator: Operator) -> bool:
    """Whether a result with no axes is an answer, and not an array that was asked for."""
    is_made = "shape" in input_types(operator) and "indices" not in input_types(operator)
    return not moves_elements(operator) and not is_made


def argument_type(operator: Operator, argument: Argument) -> str:
    is_subject = argument == operator.arguments[0]
    if argument.is_out or (is_subject and not operator.results):
        return "target"
    if argument.name == "skip" and operator.name in SKIPPING_NA:
        return "ranking_skip"
    if argument.name in ("seed", "skip"):
        return argument.name
    if argument.name == "fill_value" and moves_elements(operator):
        return "fill"
    if argument.name in RANGE_ENDS:
        return "integers"
    if argument.type == "counts":
        return "shape" if has_counts_by_axis(operator) else "counts"
    if argument.type == "operand" and moves_elements(operator):
        return "elements" if argument.name == "values" else "integers"
    of_integers = not operator.takes("floating")
    if of_integers and (argument.type == "operand" or (is_subject and argument.type == "array")):
        return "integers"
    if argument.type == "array" and is_subject and not operator.tracks:
        return "model"
    return argument.type


def passes_null(operator: Operator, argument: Argument) -> bool:
    """Whether NULL goes to the library as it is."""
    return argument.nullable and argument_type(operator, argument) not in ("seed", "ranking_skip")


def result_type(operator: Operator, result: Argument) -> str:
    if result.type == "indices":
        # Indices into an array that is neither cut into lines nor read flat have a row per axis.
        of_every_axis = input_types(operator) == {"array"} and len(operator.results) == 1
        return "coordinates" if of_every_axis else "indices"
    is_count = result.name in ("counts", "lengths") or operator.result_dtype == "index"
    return "counts" if is_count else result.type


def default(operator: Operator, argument: Argument) -> str | None:
    if argument.default is None:
        return None
    if argument.default == "none":
        return "NULL"
    if argument.type in ("axis", "axes"):
        return _default_axis(operator.arguments[0], int(argument.default))
    if argument.type == "order":
        return string("column_major")
    if argument.type in ("dtype", "device", "choice"):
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
