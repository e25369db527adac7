"""Emits longaxis_operators.h: a typed function, an options struct and its defaults per operator."""

from .c_text import Option, comment, header, options_struct
from .c_types import c_default, spelling
from .table import NOTICE, Choice, Operator, choices

OPENING = f"""\
/* {NOTICE}
 *
 * Optional arguments travel in a struct that later versions only add to. Pass NULL for the
 * defaults, or start from lx_NAME_defaults() and change fields. Each result is a new handle, also
 * when `out` is given; a result pointer may be NULL if that handle is not wanted. A result that
 * is a list goes to lx_free_arrays() afterwards.
 */"""


def prototype(operator: Operator) -> str:
    parameters = [f"{spelling(argument).c} {argument.name}" for argument in operator.required]
    parameters.append(f"const lx_{operator.name}_options* options")
    parameters += [f"{spelling(result).c}* {result.name}" for result in operator.results]
    return f"lx_status lx_{operator.name}({', '.join(parameters)})"


def _options(operator: Operator) -> list[Option]:
    return [
        Option(spelling(argument).c, argument.name, c_default(argument), argument.doc)
        for argument in operator.optional
    ]


def _enum(choice: Choice) -> str:
    members = (f"  {choice.constant(word)} = {place}" for place, word in enumerate(choice.words))
    return f"typedef int32_t lx_{choice.name};\nenum {{\n" + ",\n".join(members) + "\n};\n"


def emit(operators: list[Operator]) -> str:
    lines = list(map(_enum, choices(operators)))
    for operator in operators:
        docs = [operator.doc, *(f"{each.name}: {each.doc}" for each in operator.required)]
        docs += [f"Result dtype: {operator.result_dtype_doc}"] if operator.results else []
        lines += options_struct(operator.name, _options(operator))
        lines += [
            comment([*docs, f"Since {operator.since}."]),
            f"LX_CHECKED {prototype(operator)};\n",
        ]
    return header("LONGAXIS_OPERATORS_H", OPENING, lines)
