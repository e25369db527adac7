"""Emits the operator reference page."""

from itertools import groupby

from .c_header import prototype
from .python import example_lines
from .table import NOTICE, Operator


def _section(operator: Operator) -> str:
    rows = [
        f"| `{argument.name}` | {argument.type} | {argument.default or ''} | {argument.doc} |"
        for argument in operator.arguments
    ]
    rule = f"Result dtype: {operator.dtype_rule} " if operator.results else ""
    return "\n".join(
        [
            f"### {operator.name}\n\n{operator.doc}\n\n```c\n{prototype(operator)};\n```\n",
            "| argument | type | default | meaning |\n| --- | --- | --- | --- |",
            *rows,
            f"\n{rule}Since {operator.since}.\n\n```python",
            *example_lines(operator),
            *(f"# {name}: {value}" for name, value in operator.gives.items()),
            "```\n",
        ]
    )


def emit(operators: list[Operator]) -> str:
    parts = [f"# Operators\n\n{NOTICE}\n"]
    for family, members in groupby(operators, lambda operator: operator.family):
        parts += [f"## {family.capitalize()}\n", *map(_section, members)]
    return "\n".join(parts)
