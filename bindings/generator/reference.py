"""Emits the operator reference page."""

from itertools import groupby

from .c_header import prototype
from .python import example_lines
from .table import NOTICE, Argument, Operator

LEGEND = """\
Every operator has a test on more than 2^32 elements, and so has every gradient. "Numbers" are all
dtypes but bool. Scratch is the memory that a call needs beside its arguments and results: a tile is
at most 64 KiB, and a slab 2^21 elements (2^24 on a GPU). The examples are in the notation of the
tests' Python layer; R's help and Perl's POD give them in those languages.

Of a [deferred](deferred.md) input, an operator that "defers" gives a deferred result or a view, one
that "streams" computes the tiles as it goes, and any other "stores" it first, unless it comes
from a [stored array](stored.md). One that works "through the host" copies a device's matrices to
the CPU for [LAPACK](linalg.md), and its results back.

| operator | dtypes | scratch | deferred input | gradient | back ends |
| --- | --- | --- | --- | --- | --- |"""


def _type(argument: Argument) -> str:
    return " or ".join(argument.choice.words) if argument.choice else argument.type


def _of_deferred(operator: Operator) -> str:
    if operator.defers and not operator.streams:
        return "defers"
    stored = [each.name for each in operator.inputs if each.name not in operator.streams]
    groups = {"streams": operator.streams, "stores": stored}
    return "; ".join(f"{verb} {', '.join(names)}" for verb, names in groups.items() if names)


def _row(operator: Operator) -> str:
    gradient = f"yes; keeps {operator.gradient_keeps}" if operator.gradient_keeps else "no"
    # Operators are made of primitives, and a back end that lacks one does not compile.
    back_ends = "CPU, CUDA through the host" if operator.on_host else "CPU, CUDA"
    cells = [operator.accepts, operator.scratch, _of_deferred(operator), gradient, back_ends]
    return f"| [{operator.name}](#{operator.name}) | {' | '.join(cells)} |"


def _section(operator: Operator) -> str:
    rows = [
        f"| `{argument.name}` | {_type(argument)} | {argument.default or ''} | {argument.doc} |"
        for argument in operator.arguments
    ]
    dtype = f"Result dtype: {operator.result_dtype_doc} " if operator.results else ""
    example = [
        *example_lines(operator),
        *(f"# {name}: {value}" for name, value in operator.gives.items()),
    ]
    return "\n".join(
        [
            f"### {operator.name}\n\n{operator.doc}\n\n```c\n{prototype(operator)};\n```\n",
            "| argument | type | default | meaning |\n| --- | --- | --- | --- |",
            *rows,
            f"\n{dtype}Since {operator.since}.\n",
            *(["```python", *example, "```\n"] if operator.example else []),
        ]
    )


def emit(operators: list[Operator]) -> str:
    parts = [f"# Operators\n\n{NOTICE}\n", LEGEND, *map(_row, operators), ""]
    for family, members in groupby(operators, lambda operator: operator.family):
        parts += [f"## {family.capitalize().replace('_', ' ')}\n", *map(_section, members)]
    return "\n".join(parts)
