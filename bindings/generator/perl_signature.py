"""How an operator of the table is called from Perl."""

from itertools import takewhile

from .table import Argument, Operator


def _keeps_dtype_of_x(operator: Operator) -> bool:
    return operator.result_dtype in ("input", "same") and operator.arguments[0].type == "array"


def perl_type(operator: Operator, argument: Argument) -> str:
    """The table's type, or the stricter one that perl/src/arguments.c has for the argument."""
    is_changed = not operator.results and argument == operator.arguments[0]
    name = argument.type
    if name == "array" and (argument.is_out or is_changed):
        name = "target"
    elif name == "operand" and argument.name == "values" and _keeps_dtype_of_x(operator):
        name = "values"
    elif name == "scalar" and (argument.name == "seed" or operator.result_dtype == "int64"):
        name = "exact"
    return name + "?" * argument.nullable


def is_method(operator: Operator) -> bool:
    if operator.name == "rank":  # that method gives the number of axes
        return False
    return any(first.type in ("array", "operand", "indices") for first in operator.required[:1])


def is_lvalue(operator: Operator) -> bool:
    """Whether its one result can be a view, which += and .= write through."""
    if operator.name in ("reshape", "ravel"):  # views where the strides allow
        return True
    return operator.gives_views and not operator.gives_list


def positional_options(operator: Operator) -> list[Argument]:
    """The leading options that are numbers, which may go without their names: arange(2, 9, 3)."""
    return list(takewhile(lambda each: each.type in ("scalar", "operand"), operator.optional))
