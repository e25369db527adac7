"""Spells the table's examples in Perl, and emits them as a test."""

import math
from typing import Any

from .perl_signature import is_method, perl_type
from .table import NOTICE, Argument, Operator, literal


def spelled(value: Any) -> str:
    match value:
        case bool():
            return "!!1" if value else "!!0"
        case str():
            return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
        case list():
            return f"[{', '.join(map(spelled, value))}]"
        case dict():
            bounds = (str(value.get(part, "")) for part in ("start", "stop", "step"))
            return spelled(":".join(bounds).removesuffix(":"))
        case float() if not math.isfinite(value):
            return spelled(str(value))
    return repr(value)


def _needs_dtype(value: Any) -> bool:
    """Whether these are floats that Perl would count as integers."""
    array = literal(value)
    wholes = [isinstance(each, float) and each.is_integer() for each in array.elements]
    return bool(wholes) and all(wholes)


def _has_float_list(operator: Operator) -> bool:
    names = (each.name for each in operator.arguments if each.type in ("array", "operand"))
    operands = map(operator.example.get, names)
    lists = (each for each in operands if isinstance(each, list))
    return any(literal(each).dtype == "float64" for each in lists)


def _array(value: Any) -> str:
    dtype = ", dtype => 'float64'" * _needs_dtype(value)
    return f"array({spelled(value)}{dtype})"


def _argument(operator: Operator, argument: Argument, value: Any) -> str:
    kind = perl_type(operator, argument).rstrip("?")
    if kind == "bool":
        return str(int(value))
    if kind == "arrays":
        return f"[{', '.join(map(_array, value))}]"
    if kind in ("array", "operand", "values") and isinstance(value, list):
        is_invocant = argument == operator.arguments[0]
        return _array(value) if is_invocant or _needs_dtype(value) else spelled(value)
    if kind == "operand" and _needs_dtype(value) and not _has_float_list(operator):
        return _array(value)
    return _array(value) if kind == "target" else spelled(value)


def _options(operator: Operator) -> dict[str, Any]:
    """The example's arguments, and the dtype that its whole floats do not give in Perl."""
    names = {argument.name for argument in operator.optional}
    floats = [each for each in operator.example.values() if isinstance(each, float)]
    gives_floats = any(literal(each).dtype == "float64" for each in operator.gives.values())
    if "dtype" in names and gives_floats and _needs_dtype(floats):
        return {"dtype": "float64"} | operator.example
    return operator.example


def _variable(name: str) -> str:
    """$a and $b belong to sort."""
    return f"$array_{name}" if name in ("a", "b") else f"${name}"


def expectations(operator: Operator) -> dict[str, Any]:
    """The variables that the example leaves, with the elements that each must hold."""
    if operator.gives_list:
        ((name, arrays),) = operator.gives.items()
        return {f"${name}[{place}]": nested for place, nested in enumerate(arrays)}
    return {_variable(name): nested for name, nested in operator.gives.items()}


def example_lines(operator: Operator) -> list[str]:
    given = _options(operator)
    lines, passed = [], []
    for argument in operator.arguments:
        if argument.name not in given:
            continue
        value = _argument(operator, argument, given[argument.name])
        if not operator.results and argument.name in operator.gives:
            lines.append(f"my {_variable(argument.name)} = {value};")
            value = _variable(argument.name)
        passed.append(f"{argument.name} => {value}" if argument.default else value)

    if is_method(operator) and passed[0].startswith(("array(", "$")):
        call = f"{passed[0]}->{operator.name}({', '.join(passed[1:])})".removesuffix("()")
    else:
        call = f"LongAxis::{operator.name}({', '.join(passed)})"
    results = ", ".join(_variable(result.name) for result in operator.results)
    target = {0: "", 1: f"my {results} = "}.get(len(operator.results), f"my ({results}) = ")
    if operator.gives_list:
        target = f"my @{operator.results[0].name} = "
    return [*lines, f"{target}{call};"]


def _test(operator: Operator) -> str:
    lines = example_lines(operator)
    expected = expectations(operator)
    if operator.gives_list:
        lines.append(f"is(scalar @{operator.results[0].name}, {len(expected)}, 'the count');")
    for name, nested in expected.items():
        wanted = literal(nested)
        facts = ", ".join(map(spelled, (wanted.dtype, wanted.shape, wanted.elements, name)))
        lines.append(f"is_close({name}, {facts});")
    body = "".join(f"    {line}\n" for line in lines)
    return f"subtest '{operator.name}' => sub {{\n{body}}};\n"


def emit(operators: list[Operator]) -> str:
    imports = (
        "use v5.36;\n\nuse lib 't/lib';\n\n"
        "use Checks qw(is_close);\nuse LongAxis qw(array);\nuse Test::More;\n"
    )
    return "\n".join([f"# {NOTICE}\n{imports}", *map(_test, operators), "done_testing;\n"])
