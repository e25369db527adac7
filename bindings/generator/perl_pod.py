"""Emits the POD of LongAxis::Operators."""

import re
from itertools import groupby

from .perl_examples import example_lines, expectations, spelled
from .perl_signature import is_lvalue, is_method, positional_options
from .table import Argument, Operator

OPENING = """\
=encoding UTF-8

=head1 NAME

LongAxis::Operators - every operator of LongAxis

=head1 DESCRIPTION

Each operator is a function of L<LongAxis>, and one whose first argument is an array is also a
method. Options go by name, and "none" is C<undef>. L<LongAxis/ARGUMENTS> says how to write shapes,
ranges and the like.
"""


def _text(prose: str) -> str:
    """One paragraph in which nothing is markup."""
    escapes = {"<": "E<lt>", ">": "E<gt>", "=": "E<61>"}
    return re.sub(r"[<>]|^=", lambda match: escapes[match[0]], " ".join(prose.split()))


def _verbatim(lines: list[str]) -> str:
    return "\n".join(f"    {part}" for line in lines for part in line.splitlines())


def _usage(operator: Operator) -> list[str]:
    name = operator.name
    passed = [f"${argument.name}" for argument in operator.required]
    passed += ["%options"] * bool(operator.optional)
    lines = [f"LongAxis::{name}({', '.join(passed)})"]
    if numbers := [f"${argument.name}" for argument in positional_options(operator)]:
        lines.append(f"LongAxis::{name}({', '.join(passed[:-1] + numbers + passed[-1:])})")
    if is_method(operator):
        lines.append(f"{passed[0]}->{name}({', '.join(passed[1:])})".removesuffix("()"))
    return lines


def _default(argument: Argument) -> str | None:
    if argument.default == "none":
        return "undef"
    is_word = argument.type in ("choice", "dtype", "order", "device")
    return spelled(argument.default) if is_word else argument.default


def _item(argument: Argument) -> str:
    label = f"${argument.name}"
    if argument.default:
        label = f"{argument.name} => {_default(argument)}"
    words = f" One of {', '.join(map(spelled, argument.choice.words))}." if argument.choice else ""
    return f"=item C<{_text(label)}>\n\n{_text(argument.doc + words)}"


def _shown(value: object) -> str:
    return spelled(value).replace("!!", "")


def _example(operator: Operator) -> str:
    gives = [f"# {name} holds {_shown(value)}" for name, value in expectations(operator).items()]
    return _verbatim(example_lines(operator) + gives)


def _section(operator: Operator) -> str:
    facts = f"Since {operator.since}."
    if operator.results:
        facts = f"Result dtype: {operator.result_dtype_doc} {facts}"
    if operator.gives_list:
        facts = f"Returns a list of arrays. {facts}"
    if is_lvalue(operator):
        facts = f"An lvalue, if the view is writable. {facts}"
    paragraphs = [
        f"=head2 {operator.name}",
        _verbatim(_usage(operator)),
        _text(operator.doc),
        *(["=over", *map(_item, operator.arguments), "=back"] if operator.arguments else []),
        _text(facts),
        *([_example(operator)] if operator.example else []),
    ]
    return "\n\n".join(paragraphs) + "\n"


def emit(operators: list[Operator]) -> str:
    parts = [OPENING]
    for family, members in groupby(operators, lambda operator: operator.family):
        parts += [f"=head1 {_text(family.upper().replace('_', ' '))}\n", *map(_section, members)]
    return "\n".join([*parts, "=cut\n"])
