"""Emits the Python layer's functions, and the table's examples as pytest tests."""

from typing import Any

from .table import NOTICE, Argument, Operator, literal

ANNOTATIONS = {
    "array": "Array",
    "indices": "Array",
    "arrays": "Sequence[Array]",
    "index_arrays": "Sequence[Array]",
    "operand": "Array | Scalar",
    "scalar": "Scalar",
    "positions": "int | builtins.slice | Array",
    "subscripts": "Subscript | tuple[Subscript, ...]",
    "shape": "int | Sequence[int]",
    "axes": "int | Sequence[int]",
    "counts": "int | Sequence[int]",
    "choice": "str",
    "axis": "int",
    "count": "int",
    "bool": "builtins.bool",
    "dtype": "DType",
    "order": "str",
    "device": "Device",
}
DEFAULTS = {"none": "None", "true": "True", "false": "False", "row_major": '"C"'}

IMPORTS = """\
import builtins
from collections.abc import Sequence

from ._array import Array, invoke
from ._dtypes import DType
from ._types import Device, Scalar, Subscript
from ._values import chosen
"""


def _parameter(argument: Argument) -> str:
    text = f"{argument.name}: {ANNOTATIONS[argument.type]}{' | None' * argument.nullable}"
    if argument.default is None:
        return text
    if argument.choice:
        return f'{text} = "{argument.default}"'
    return f"{text} = {DEFAULTS.get(argument.default, argument.default)}"


def _passed(argument: Argument) -> str:
    value = argument.name
    if argument.choice:
        value = f'chosen("{value}", {value}, {argument.choice.words})'
    return f'("{argument.name}", "{argument.type}", {value})'


def _function(operator: Operator) -> str:
    count = len(operator.results)
    call = f'invoke("{operator.name}", {", ".join(map(_passed, operator.arguments))})'
    if operator.gives_list:
        returns, body = "list[Array]", f"return {call}"
    elif count > 1:
        names = ", ".join(f"{result.name}_" for result in operator.results)
        returns, body = (
            f"tuple[{', '.join(['Array'] * count)}]",
            f"{names} = {call}\n    return {names}",
        )
    else:
        returns, body = ("Array", f"return {call}[0]") if count else ("None", call)
    docs = "".join(f"    {argument.name}: {argument.doc}\n" for argument in operator.arguments)
    return (
        f"def {operator.name}({', '.join(map(_parameter, operator.arguments))}) -> {returns}:\n"
        f'    """{operator.doc}\n\n{docs}    """\n    {body}\n'
    )


def emit_functions(operators: list[Operator]) -> str:
    names = f"__all__ = {[operator.name for operator in operators]}\n"
    names += f"ACCEPTS = { {operator.name: operator.accepts for operator in operators} }\n"
    names += f"DIFFERENTIABLE = {[each.name for each in operators if each.gradient_keeps]}\n"
    return "\n\n".join([f'"""{NOTICE}"""', IMPORTS, names, *map(_function, operators)])


def _value(kind: str, value: Any) -> str:
    if kind == "subscripts":
        return f"({''.join(_value('positions', each) + ', ' for each in value).rstrip()})"
    if kind in ("arrays", "index_arrays"):
        return f"[{', '.join(_value('array', each) for each in value)}]"
    if kind == "device":
        return f"lx.Device({value!r})"
    if kind == "dtype":
        return f"lx.{value}"
    if isinstance(value, dict):
        return f"slice({value.get('start')}, {value.get('stop')}, {value.get('step')})"
    if isinstance(value, list) and kind not in ("shape", "axes", "counts"):
        return f"lx.asarray({value})"
    return repr(value)


def example_lines(operator: Operator, module: str = "lx") -> list[str]:
    """Statements that leave each value of `operator.gives` in a variable of that name."""
    lines, passed = [], []
    for argument in operator.arguments:
        if argument.name not in operator.example:
            continue
        value = _value(argument.type, operator.example[argument.name])
        if not operator.results and argument.name in operator.gives:
            lines.append(f"{argument.name} = {value}")
            value = argument.name
        passed.append(f"{argument.name}={value}" if argument.default else value)
    results = ", ".join(result.name for result in operator.results)
    return [
        *lines,
        f"{results}{' = ' * bool(results)}{module}.{operator.name}({', '.join(passed)})",
    ]


def _test(operator: Operator) -> str:
    lines = example_lines(operator, "_operators")
    gives = operator.gives
    if operator.gives_list:
        ((result, arrays),) = gives.items()
        lines.append(f"assert len({result}) == {len(arrays)}")
        gives = {f"{result}[{place}]": nested for place, nested in enumerate(arrays)}
    for name, nested in gives.items():
        wanted = literal(nested)
        lines += [
            f"assert ({name}.shape, {name}.dtype) == ({tuple(wanted.shape)}, lx.{wanted.dtype})",
            f"assert lx.reshape({name}, -1).tolist() == approx({wanted.elements}, rel=1e-14)",
        ]
    return f"def test_{operator.name}_example():\n" + "".join(f"    {line}\n" for line in lines)


def emit_examples(operators: list[Operator]) -> str:
    imports = "import longaxis as lx\nfrom longaxis import _operators\nfrom pytest import approx\n"
    return "\n\n".join([f'"""{NOTICE}"""', imports, *map(_test, operators)])
