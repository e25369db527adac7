"""Emits a C99 program that runs every example of the table through its typed function."""

import json
from typing import Any

from .c_types import spelling
from .table import NOTICE, Argument, Operator, literal

ELEMENT_TYPES = {"bool": "bool", "int64": "int64_t", "float64": "double"}


def _list(element_type: str, items: list[str]) -> str:
    """A pointer and a count."""
    return f"({element_type}[]){{{', '.join(items)}}}, {len(items)}" if items else "NULL, 0"


def _dims(values: list[int]) -> str:
    return f"lx_dims_of({_list('lx_dim_t', [str(value) for value in values])})"


def _array(nested: Any) -> str:
    array = literal(nested)
    elements = _list(ELEMENT_TYPES[array.dtype], [json.dumps(each) for each in array.elements])
    return f"example_array(LX_{array.dtype.upper()}, {_dims(array.shape)}, {elements})"


def _range(bounds: dict[str, int]) -> str:
    parts = (str(bounds.get(part, "LX_NONE")) for part in ("start", "stop", "step"))
    return f"{{{', '.join(parts)}}}"


def _subscript(subscript: int | dict[str, int]) -> str:
    if isinstance(subscript, dict):
        return f"{{LX_SUBSCRIPT_RANGE, {_range(subscript)}}}"
    return f"{{LX_SUBSCRIPT_INDEX, {_range({'start': subscript})}}}"


def _tagged(value: Any) -> str:
    if isinstance(value, list):
        return f"lx_array_value({_array(value)})"
    if isinstance(value, dict):
        return f"lx_range_value((lx_range){_range(value)})"
    return f"lx_{type(value).__name__}({json.dumps(value)})"


def _value(argument: Argument, value: Any) -> str:
    if argument.choice:
        return argument.choice.constant(value)
    match spelling(argument).c:
        case "lx_array":
            return _array(value)
        case "lx_arrays":
            return f"(lx_arrays){{{_list('lx_array', [_array(each) for each in value])}}}"
        case "lx_subscripts":
            subscripts = [_subscript(each) for each in value]
            return f"(lx_subscripts){{{_list('lx_subscript', subscripts)}}}"
        case "lx_dims":
            return _dims(value)
        case "lx_value":
            return _tagged(value)
        case "lx_device":
            return f"lx_{value}()"
        case "lx_dtype" | "lx_order":
            return f"LX_{value.upper()}"
        case _:
            return json.dumps(value)


def _example(operator: Operator) -> str:
    name = operator.name
    lines = [f"lx_{name}_options options = lx_{name}_defaults();"]
    for argument in operator.arguments:
        if argument.name in operator.example:
            target = "options." if argument.default else f"{spelling(argument).c} "
            value = _value(argument, operator.example[argument.name])
            lines.append(f"{target}{argument.name} = {value};")
    lines += [f"{spelling(result).c} {result.name} = {{0}};" for result in operator.results]
    passed = [argument.name for argument in operator.required]
    passed += ["&options", *(f"&{result.name}" for result in operator.results)]
    checks = [f"lx_{name}({', '.join(passed)}) == LX_OK"]
    for key, value in operator.gives.items():
        if operator.gives_list:
            checks.append(f"example_list_matches({key}, {_value(operator.results[0], value)})")
        else:
            checks.append(f"example_matches({key}, {_array(value)})")
    lines.append(f'example_report("{name}", {" && ".join(checks)});')
    return "  {\n" + "".join(f"    {line}\n" for line in lines) + "  }\n"


def emit(operators: list[Operator]) -> str:
    return (
        f'/* {NOTICE} */\n#include "example_support.h"\n\nint main(void) {{\n'
        f"{''.join(map(_example, operators))}  return example_summary();\n}}\n"
    )
