"""Reads capi/files.toml, and emits longaxis_files.h and the flat calls that SWIG wraps."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .c_text import Option, comment, header, options_struct

NOTICE = "Generated from capi/files.toml. Do not edit."


@dataclass(frozen=True)
class FileCall:
    name: str
    doc: str
    required: list[str]  # C declarations, as are the results
    options: list[Option]
    results: list[str]


def _call(
    name: str, entry: dict[str, Any], shared: dict[str, str], groups: dict[str, list[str]]
) -> FileCall:
    explains = shared | entry.get("explains", {})
    required, options = [], []
    for argument in (each for item in entry["arguments"] for each in groups.get(item, [item])):
        declaration, _, default = argument.partition(" = ")
        c_type, label = declaration.rsplit(" ", 1)
        if default:
            options.append(Option(c_type, label, default, explains[label]))
        else:
            required.append(declaration)
    return FileCall(name, entry["doc"], required, options, entry.get("results", []))


def read_file_calls(path: Path) -> list[FileCall]:
    entries = tomllib.loads(path.read_text(encoding="utf-8"))
    shared, groups = entries.pop("explains"), entries.pop("groups")
    return [_call(name, entry, shared, groups) for name, entry in entries.items()]


def emit_header(calls: list[FileCall]) -> str:
    lines = []
    for call in calls:
        parameters = [*call.required, f"const lx_{call.name}_options* options", *call.results]
        lines += options_struct(call.name, call.options)
        lines += [
            comment([call.doc]),
            f"LX_CHECKED lx_status lx_{call.name}({', '.join(parameters)});\n",
        ]
    opening = comment([NOTICE, "<longaxis.h> includes this, and says what holds for all files."])
    return header("LONGAXIS_FILES_H", opening, lines)


def _flat(call: FileCall) -> str:
    parameters = [*call.required, *(f"{x.type} {x.name}" for x in call.options), *call.results]
    passed = [each.split()[-1] for each in [*call.required, "&options", *call.results]]
    chosen = "".join(f"  options.{option.name} = {option.name};\n" for option in call.options)
    return (
        f"static inline lx_status flat_{call.name}({', '.join(parameters)}) {{\n"
        f"  lx_{call.name}_options options = lx_{call.name}_defaults();\n{chosen}"
        f"  return lx_{call.name}({', '.join(passed)});\n}}\n"
    )


def emit_flat_calls(calls: list[FileCall]) -> str:
    """With the options as parameters, so that no language needs typemaps for the structs."""
    return "\n".join([f"/* {NOTICE} */\n%inline %{{", *map(_flat, calls), "%}\n"])
