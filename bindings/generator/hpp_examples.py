"""Emits a C++17 program that runs every example of the table through longaxis.hpp."""

import json
from typing import Any

from .c_examples import ELEMENT_TYPES
from .c_types import spelling
from .hpp import identifier, struct_name, type_of
from .table import NOTICE, Argument, Operator, literal


def _braces(items: list[str]) -> str:
    return f"{{{', '.join(items)}}}"


def _array(nested: Any) -> str:
    array = literal(nested)
    elements = _braces([json.dumps(each) for each in array.elements])
    shape = _braces([str(extent) for extent in array.shape])
    return f"example<{ELEMENT_TYPES[array.dtype]}>({shape}, {elements})"


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return _array(value)
    if isinstance(value, dict):
        bounds = [str(value.get(part, "{}")) for part in ("start", "stop", "step")]
        return f"lx::Range{_braces(bounds)}"
    return json.dumps(value)


def _value(argument: Argument, value: Any) -> str:
    if argument.choice or argument.type == "order":
        return f"lx::{type_of(argument)}::{value}"
    match spelling(argument).cpp:
        case "Array":
            return _array(value)
        case "std::vector<Array>":
            return _braces([_array(each) for each in value])
        case "Dims" | "std::vector<Subscript>":
            return _braces([_plain(each) for each in value])
        case "DType" | "Device":
            return f"lx::{identifier(value)}"
        case _:
            return _plain(value)


def _example(operator: Operator) -> str:
    given = {
        argument.name: _value(argument, operator.example[argument.name])
        for argument in operator.arguments
        if argument.name in operator.example
    }
    lines = []
    if not operator.results:
        changed = operator.targets[0]
        lines.append(f"const lx::Array {changed.name} = {given[changed.name]};")
        given[changed.name] = changed.name
    passed = [given[argument.name] for argument in operator.required]
    if chosen := [argument.name for argument in operator.optional if argument.name in given]:
        lines.append(f"lx::{struct_name(operator.name, 'Options')} options;")
        lines += [f"options.{name} = {given[name]};" for name in chosen]
        passed.append("options")

    call = f"lx::{identifier(operator.name)}({', '.join(passed)});"
    names = ", ".join(result.name for result in operator.results)
    bound = f"[{names}]" if len(operator.results) > 1 else names
    lines.append(f"const auto {bound} = {call}" if names else call)
    for key, value in operator.gives.items():
        wanted = _value(operator.results[0], value) if operator.gives_list else _array(value)
        check = "expect_list" if operator.gives_list else "expect"
        lines.append(f'{check}("{operator.name}", {key}, {wanted});')
    return f"void {operator.name}_example() {{\n" + "".join(f"  {x}\n" for x in lines) + "}\n\n"


def emit(operators: list[Operator]) -> str:
    calls = "".join(f"  {operator.name}_example();\n" for operator in operators)
    return (
        f'// {NOTICE}\n#include "example_support.hpp"\n\n{"".join(map(_example, operators))}'
        f"int main() {{\n{calls}  return example_summary();\n}}\n"
    )
