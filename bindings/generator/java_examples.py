"""Emits the table's examples as JUnit tests of the typed methods."""

from typing import Any

from . import java_api
from .java_names import constant, number, pascal
from .table import Argument, Operator, literal

ELEMENT_TYPES = {"bool": "boolean", "int64": "long", "float64": "double"}


def numbers(values: list[Any]) -> str:
    return ", ".join(map(number, values))


def slice_of(bounds: dict[str, int]) -> str:
    """The same in Java and Scala."""
    given = (f".with{part.title()}({number(bound)})" for part, bound in bounds.items())
    return f"Slice.ALL{''.join(given)}"


def _array(nested: Any) -> str:
    array = literal(nested)
    elements = f"new {ELEMENT_TYPES[array.dtype]}[] {{{numbers(array.elements)}}}"
    return f"NDArray.of({elements}, Shape.of({numbers(array.shape)}))"


def _subscript(value: int | dict[str, int]) -> str:
    return slice_of(value) if isinstance(value, dict) else f"Subscript.at({number(value)})"


def _value(argument: Argument, value: Any) -> str:
    match argument.type, value:
        case "arrays" | "index_arrays", _:
            return f"java.util.List.of({', '.join(map(_array, value))})"
        case "subscripts", _:
            return f"new Subscript[] {{{', '.join(map(_subscript, value))}}}"
        case "shape", list():
            return f"Shape.of({numbers(value)})"
        case "axes" | "counts", list():
            return f"new long[] {{{numbers(value)}}}"
        case ("array" | "indices", _) | (_, list()):
            return _array(value)
        case _, dict():
            return slice_of(value)
        case _, str():
            return constant(argument, value)
        case _:
            return number(value)


def starts_with_number(operator: Operator) -> bool:
    """Whether the example is like 10 - x, for which there is no receiver."""
    arrays = [isinstance(operator.example[each.name], list) for each in operator.required]
    return java_api.is_binary(operator) and arrays == [False, True]


def expectations(operator: Operator, parts: list[str], item: str) -> list[tuple[str, Any]]:
    """Each array that the example checks, as an expression, with the elements that it must hold.

    `parts` spells the members of a result that has several, and `item` formats one of a list.
    """
    if operator.gives_list:
        (arrays,) = operator.gives.values()
        return [(item.format(place), nested) for place, nested in enumerate(arrays)]
    actual = {name: f"given{pascal(name)}" for name in operator.example}
    for result, part in zip(operator.results, parts, strict=True):
        actual[result.name] = f"result.{part}" if len(parts) > 1 else "result"
    return [(actual[name], nested) for name, nested in operator.gives.items()]


def _test(operator: Operator) -> str:
    values = {
        argument.name: _value(argument, operator.example[argument.name])
        for argument in operator.arguments
        if argument.name in operator.example
    }
    static = not java_api.has_receiver(operator) or starts_with_number(operator)
    if not static:
        receiver = operator.required[0].name
        values[receiver] = _array(operator.example[receiver])

    passed = [f"given{pascal(argument.name)}" for argument in operator.required]
    target = "NDArray" if static else passed.pop(0)
    setters = [
        f".{java_api.member_name(argument)}(given{pascal(argument.name)})"
        for argument in operator.optional
        if argument.name in values
    ]
    passed += [f"new {java_api.options_class(operator)}(){''.join(setters)}"] * bool(setters)
    call = f"{target}.{java_api.method_name(operator)}({', '.join(passed)})"

    parts = [f"{java_api.member_name(result)}()" for result in operator.results]
    expected = expectations(operator, parts, "result.get({})")
    lines = [f"var given{pascal(name)} = {value}" for name, value in values.items()]
    lines.append("var result = " * bool(operator.results) + call)
    lines += [f"assertEquals({len(expected)}, result.size())"] * operator.gives_list
    lines += [f"assertAlike({_array(nested)}, {actual})" for actual, nested in expected]
    body = "".join(f"    {line};\n" for line in lines)
    return f"  @Test\n  void exampleOf{pascal(operator.name)}() {{\n{body}  }}\n"


def emit(operators: list[Operator]) -> str:
    return (
        f"{java_api.HEADER}import static org.junit.jupiter.api.Assertions.assertEquals;\n"
        "import static org.longaxis.ArrayAssertions.assertAlike;\n\n"
        "import org.junit.jupiter.api.Test;\n\nclass TableExamplesTest {\n"
        + "\n".join(map(_test, operators))
        + "}\n"
    )
