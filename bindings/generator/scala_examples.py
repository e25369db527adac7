"""Emits the table's examples as MUnit tests of the Scala methods."""

from typing import Any

from . import scala_api
from .java_api import has_receiver
from .java_examples import ELEMENT_TYPES, expectations, numbers, slice_of, starts_with_number
from .java_names import constant, number, pascal
from .table import NOTICE, Argument, Operator, literal


def _array(nested: Any) -> str:
    array = literal(nested)
    elements = f"Array[{ELEMENT_TYPES[array.dtype].title()}]({numbers(array.elements)})"
    return f"NDArray.of({elements}, Shape.of({numbers(array.shape)}))"


def _position(value: int | dict[str, int]) -> str:
    return f"org.longaxis.{slice_of(value)}" if isinstance(value, dict) else number(value)


def _value(argument: Argument, value: Any) -> str:
    match argument.type, value:
        case "arrays" | "index_arrays", _:
            return f"Seq({', '.join(map(_array, value))})"
        case "subscripts", _:
            return f"Seq[Subscript]({', '.join(map(_position, value))})"
        case "shape" | "axes" | "counts", list():
            return f"Seq[Long]({numbers(value)})"
        case ("array" | "indices", _) | (_, list()):
            return _array(value)
        case _, dict():
            return _position(value)
        case _, str():
            return f"org.longaxis.{constant(argument, value)}"
        case _:
            return number(value)


def _passed(argument: Argument) -> str:
    label = f"{scala_api.parameter_name(argument)} = " * (argument.default is not None)
    return f"{label}given{pascal(argument.name)}"


def _test(operator: Operator) -> str:
    given = [argument for argument in operator.arguments if argument.name in operator.example]
    values = {each.name: _value(each, operator.example[each.name]) for each in given}
    passed = [_passed(argument) for argument in given]
    target = "NDArray"
    if has_receiver(operator) and not starts_with_number(operator):
        values[given[0].name] = _array(operator.example[given[0].name])
        target = passed.pop(0)
    call = f"{target}.{scala_api.method_name(operator)}({', '.join(passed)})"

    parts = [scala_api.result_name(result) for result in operator.results]
    expected = expectations(operator, parts, "result({})")
    lines = [f"val given{pascal(name)} = {value}" for name, value in values.items()]
    lines.append("val result = " * bool(operator.results) + call)
    lines += [f"assertEquals(result.size, {len(expected)})"] * operator.gives_list
    lines += [f"assertAlike({actual}, {_array(nested)})" for actual, nested in expected]
    body = "".join(f"    {line}\n" for line in lines)
    return f'  test("the example of {operator.name}") {{\n{body}  }}\n'


def emit(operators: list[Operator]) -> str:
    return (
        f"// {NOTICE}\npackage org.longaxis.usage\n\n"
        "import org.longaxis.Shape\nimport org.longaxis.scaladsl._\n\n"
        "class TableExamplesTest extends ArraySuite {\n" + "\n".join(map(_test, operators)) + "}\n"
    )
