"""Reads and checks core/ops/*.toml. docs/architecture.md describes the format."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NOTICE = "Generated from the operator table in core/ops. Do not edit."
DECLARATION = re.compile(r"(?P<name>\w+): (?P<type>\w+)(?P<nullable>\?)?(?: = (?P<default>\S+))?")

# axis, axes, indices, positions and subscripts are the types that a 1-based language shifts.
TYPES = frozenset(
    {"array", "arrays", "indices", "operand", "scalar", "positions", "subscripts"}
    | {"shape", "axes", "axis", "count", "bool", "dtype", "order", "device"}
)


@dataclass(frozen=True)
class Argument:
    name: str
    type: str
    nullable: bool
    default: str | None
    doc: str
    declaration: str


@dataclass(frozen=True)
class Operator:
    name: str
    family: str
    doc: str
    since: str
    arguments: list[Argument]
    results: list[Argument]
    dtype_rule: str
    flattens: bool
    example: dict[str, Any]
    gives: dict[str, Any]

    @property
    def required(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.default is None]

    @property
    def optional(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.default is not None]

    @property
    def signature(self) -> str:
        arguments = ", ".join(argument.declaration for argument in self.arguments)
        results = ", ".join(result.declaration for result in self.results)
        return f"{self.name}({arguments}) -> ({results})"


@dataclass(frozen=True)
class Literal:
    """An array that an example spells as nested lists."""

    shape: list[int]
    dtype: str
    elements: list[bool | int | float]


def literal(nested: Any) -> Literal:
    if not isinstance(nested, list):
        return Literal([], {bool: "bool", int: "int64", float: "float64"}[type(nested)], [nested])
    if not nested:
        return Literal([0], "float64", [])
    rows = [literal(row) for row in nested]
    elements = [element for row in rows for element in row.elements]
    return Literal([len(rows), *rows[0].shape], rows[0].dtype, elements)


def _argument(declaration: str, docs: dict[str, str]) -> Argument:
    match = DECLARATION.fullmatch(declaration)
    if not match or match["type"] not in TYPES:
        raise ValueError(f"'{declaration}' is not 'name: type = default' with a known type")
    nullable = bool(match["nullable"]) or match["default"] == "none"
    name = match["name"]
    return Argument(
        name, match["type"], nullable, match["default"], docs.get(name, ""), declaration
    )


def _operator(name: str, family: str, entry: dict[str, Any], glossary: dict[str, Any]) -> Operator:
    docs = glossary["arguments"] | entry.get("explains", {})
    operator = Operator(
        name=name,
        family=family,
        doc=entry["doc"],
        since=entry["since"],
        arguments=[_argument(declaration, docs) for declaration in entry["arguments"]],
        results=[_argument(declaration, {}) for declaration in entry["results"]],
        dtype_rule=glossary["dtype_rules"][entry["dtype"]],
        flattens=entry.get("flattens", False),
        example=entry["example"],
        gives=entry["gives"],
    )
    if operator.arguments != operator.required + operator.optional:
        raise ValueError("a required argument follows an optional one")
    if unexplained := [argument.name for argument in operator.arguments if not argument.doc]:
        raise ValueError(f"nothing explains {unexplained}")
    if unknown := operator.example.keys() - {argument.name for argument in operator.arguments}:
        raise ValueError(f"the example passes {unknown}, which it does not take")
    return operator


def read_table(folder: Path) -> list[Operator]:
    families = {
        path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
        for path in sorted(folder.glob("*.toml"))
    }
    glossary = families.pop("glossary")
    operators = []
    for family, entries in families.items():
        for name, entry in entries.items():
            try:
                operators.append(_operator(name, family, entry, glossary))
            except (KeyError, ValueError) as error:
                raise SystemExit(f"{family}.toml, [{name}]: {error!r}") from error
    return operators
