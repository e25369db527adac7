"""Reads and checks core/ops/*.toml. docs/architecture.md describes the format."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .dtypes import DType, read_dtypes
from .file_calls import FileCall, read_file_calls

NOTICE = "Generated from the operator table in core/ops. Do not edit."
DECLARATION = re.compile(r"(?P<name>\w+): (?P<type>\w+)(?P<nullable>\?)?(?: = (?P<default>\S+))?")

# A 1-based language shifts axis, axes, indices, index_arrays, positions and subscripts.
TYPES = frozenset(
    {"array", "arrays", "indices", "index_arrays", "operand", "scalar", "positions", "subscripts"}
    | {"shape", "axes", "axis", "count", "counts", "bool", "dtype", "order", "device"}
)
HOLD_ARRAYS = frozenset({"array", "arrays", "indices", "index_arrays", "operand", "positions"})
INTEGERS = frozenset({"signed_integer", "unsigned_integer"})
ACCEPTS = {
    "all": INTEGERS | {"floating", "boolean"},
    "numbers": INTEGERS | {"floating"},
    "floats": frozenset({"floating"}),
    "integers": INTEGERS,
    "integers and bool": INTEGERS | {"boolean"},
}


@dataclass(frozen=True)
class Choice:
    """A type whose values are words. One crosses the ABI as its place in the list."""

    name: str
    words: tuple[str, ...]

    @property
    def class_name(self) -> str:
        return self.name.title().replace("_", "")

    def constant(self, word: str) -> str:
        return f"LX_{self.name}_{word}".upper()


@dataclass(frozen=True)
class Argument:
    name: str
    type: str
    nullable: bool
    default: str | None
    doc: str
    declaration: str
    choice: Choice | None  # if its type is "choice"

    @property
    def is_out(self) -> bool:
        return self.type == "array" and re.fullmatch(r"out(_\w+)?", self.name) is not None


@dataclass(frozen=True)
class Operator:
    name: str
    family: str
    doc: str
    since: str
    arguments: list[Argument]
    results: list[Argument]
    result_dtype: str | None  # its name in the glossary, if it has one
    result_dtype_doc: str
    accepts: str
    scratch: str
    gives_views: bool  # always, and so takes no scratch
    gradient_keeps: str | None  # None if there is no gradient rule
    tracks: bool
    defers: bool  # whether its result may be deferred, or view what is
    streams: list[str]  # the arguments that it reads by tiles
    moves: str | None  # the argument whose elements, and missing-value code, its result has
    flattens: bool
    broadcasts: bool  # although it takes no operand
    on_host: bool  # whether it copies arrays from a device to work on them
    example: dict[str, Any]
    gives: dict[str, Any]

    @property
    def required(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.default is None]

    @property
    def optional(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.default is not None]

    @property
    def targets(self) -> list[Argument]:
        """The arguments that it writes to."""
        changed = [] if self.results else self.arguments[:1]
        return changed + [argument for argument in self.arguments if argument.is_out]

    @property
    def inputs(self) -> list[Argument]:
        """The arguments whose elements it may read."""
        others = (argument for argument in self.arguments if argument not in self.targets)
        return [argument for argument in others if self.tracks and argument.type in HOLD_ARRAYS]

    def takes(self, kind: str) -> bool:
        """Whether it accepts the dtypes of a kind."""
        return kind in ACCEPTS[self.accepts]

    @property
    def gives_list(self) -> bool:
        """Whether its one result is any number of arrays."""
        return any(result.type == "arrays" for result in self.results)

    @property
    def signature(self) -> str:
        arguments = ", ".join(argument.declaration for argument in self.arguments)
        results = ", ".join(result.declaration for result in self.results)
        return f"{self.name}({arguments}) -> ({results})"


@dataclass(frozen=True)
class Table:
    operators: list[Operator]
    dtypes: list[DType]
    file_calls: list[FileCall]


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


def choices(operators: list[Operator]) -> list[Choice]:
    used = (argument.choice for operator in operators for argument in operator.arguments)
    return list(dict.fromkeys(filter(None, used)))


def _argument(declaration: str, docs: dict[str, str], words: dict[str, list[str]]) -> Argument:
    match = DECLARATION.fullmatch(declaration)
    if not match or match["type"] not in TYPES | words.keys():
        raise ValueError(f"'{declaration}' is not 'name: type = default' with a known type")
    name, kind, default = match["name"], match["type"], match["default"]
    nullable = bool(match["nullable"]) or default == "none"
    choice = Choice(kind, tuple(words[kind])) if kind in words else None
    kind = "choice" if choice else kind
    return Argument(name, kind, nullable, default, docs.get(name, ""), declaration, choice)


def _phrase(phrases: dict[str, str], text: str) -> str:
    """One word names a phrase of the glossary, and more are a phrase of their own."""
    return text if " " in text else phrases[text]


def _operator(name: str, family: str, entry: dict[str, Any], glossary: dict[str, Any]) -> Operator:
    docs = glossary["arguments"] | entry["explains"]
    words = entry.get("choices", {})
    operator = Operator(
        name=name,
        family=family,
        doc=entry["doc"],
        since=entry["since"],
        arguments=[_argument(declaration, docs, words) for declaration in entry["arguments"]],
        results=[_argument(declaration, {}, {}) for declaration in entry["results"]],
        result_dtype=entry["dtype"] if entry["dtype"] in glossary["result_dtypes"] else None,
        result_dtype_doc=_phrase(glossary["result_dtypes"], entry["dtype"]),
        accepts=entry.get("accepts", "all"),
        scratch=_phrase(glossary["scratch"], entry.get("scratch", "tiles")),
        gives_views=entry.get("scratch") == "none",
        gradient_keeps=entry.get("gradient_keeps"),
        tracks=entry.get("tracks", True),
        defers=entry.get("defers", False),
        streams=entry.get("streams", []),
        moves=entry.get("moves"),
        flattens=entry.get("flattens", False),
        broadcasts=entry.get("broadcasts", False),
        on_host=entry.get("on_host", False),
        example=entry["example"],
        gives=entry["gives"],
    )
    if operator.arguments != operator.required + operator.optional:
        raise ValueError("a required argument follows an optional one")
    if operator.accepts not in ACCEPTS:
        raise ValueError(f"accepts is not one of {list(ACCEPTS)}")
    if operator.moves not in {None, *(argument.name for argument in operator.required)}:
        raise ValueError("moves does not name a required argument")
    if unknown := set(operator.streams) - {argument.name for argument in operator.inputs}:
        raise ValueError(f"streams names {unknown}, which it does not read")
    if operator.gives_list and len(operator.results) > 1:
        raise ValueError("a list must be the only result")
    if unexplained := [argument.name for argument in operator.arguments if not argument.doc]:
        raise ValueError(f"nothing explains {unexplained}")
    if unknown := operator.example.keys() - {argument.name for argument in operator.arguments}:
        raise ValueError(f"the example passes {unknown}, which it does not take")
    return operator


def _read_operators(folder: Path) -> list[Operator]:
    families = {
        path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
        for path in sorted(folder.glob("*.toml"))
    }
    glossary = families.pop("glossary")
    operators = []
    for family, entries in families.items():
        shared = entries.pop("shared", {})
        for name, own in entries.items():
            explains = shared.get("explains", {}) | own.get("explains", {})
            entry = shared | own | {"explains": explains}
            try:
                operators.append(_operator(name, family, entry, glossary))
            except (KeyError, ValueError) as error:
                raise SystemExit(f"{family}.toml, [{name}]: {error!r}") from error
    return operators


def read_table(source: Path) -> Table:
    return Table(
        _read_operators(source / "core/ops"),
        read_dtypes(source / "core/array/dtypes.toml"),
        read_file_calls(source / "capi/files.toml"),
    )
