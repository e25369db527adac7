"""Emits longaxis_operators.h: a typed function, an options struct and its defaults per operator."""

import textwrap

from .c_types import c_default, spelling
from .table import NOTICE, Choice, Operator, choices

OPENING = f"""\
/* {NOTICE}
 *
 * Optional arguments travel in a struct that later versions only add to. Pass NULL for the
 * defaults, or start from lx_NAME_defaults() and change fields. Each result is a new handle, also
 * when `out` is given; a result pointer may be NULL if that handle is not wanted. A result that
 * is a list goes to lx_free_arrays() afterwards.
 */
#ifndef LONGAXIS_OPERATORS_H
#define LONGAXIS_OPERATORS_H

#include <longaxis_types.h>

#ifdef __cplusplus
extern "C" {{
#endif
"""
CLOSING = "#ifdef __cplusplus\n}\n#endif\n\n#endif\n"


def prototype(operator: Operator) -> str:
    parameters = [f"{spelling(argument).c} {argument.name}" for argument in operator.required]
    parameters.append(f"const lx_{operator.name}_options* options")
    parameters += [f"{spelling(result).c}* {result.name}" for result in operator.results]
    return f"lx_status lx_{operator.name}({', '.join(parameters)})"


def _comment(paragraphs: list[str], indent: str = "") -> str:
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 90)]
    return f"{indent}/* " + f"\n{indent} * ".join(lines) + " */"


def _options(operator: Operator) -> list[str]:
    struct = f"lx_{operator.name}_options"
    lines = [f"typedef struct {struct} {{", "  size_t struct_size;"]
    for argument in operator.optional:
        lines.append(_comment([f"{argument.doc} Default: {c_default(argument)}."], "  "))
        lines.append(f"  {spelling(argument).c} {argument.name};")
    # Not sizeof: a later field could land in today's tail padding.
    last = operator.optional[-1].name if operator.optional else "struct_size"
    return [
        *lines,
        f"}} {struct};\n",
        f"static inline {struct} lx_{operator.name}_defaults(void) {{",
        f"  {struct} options;",
        f"  options.struct_size = offsetof({struct}, {last}) + sizeof options.{last};",
        *(f"  options.{argument.name} = {c_default(argument)};" for argument in operator.optional),
        "  return options;\n}\n",
    ]


def _enum(choice: Choice) -> str:
    members = (f"  {choice.constant(word)} = {place}" for place, word in enumerate(choice.words))
    return f"typedef int32_t lx_{choice.name};\nenum {{\n" + ",\n".join(members) + "\n};\n"


def emit(operators: list[Operator]) -> str:
    lines = [OPENING, *map(_enum, choices(operators))]
    for operator in operators:
        docs = [operator.doc, *(f"{each.name}: {each.doc}" for each in operator.required)]
        docs += [f"Result dtype: {operator.dtype_rule}"] if operator.results else []
        lines += _options(operator)
        lines += [_comment([*docs, f"Since {operator.since}."]), f"LX_API {prototype(operator)};\n"]
    return "\n".join([*lines, CLOSING])
