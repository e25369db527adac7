"""Emits an Rd page for each operator."""

import re
import textwrap

from . import r_examples, r_signature
from .table import NOTICE, Argument, Operator

# The table speaks of the C ABI's conventions, and these are R's.
REWORDINGS = {
    " Negative ones count from the end.": "",
    "-1 where all are missing": "NA where all are missing",
    "With none, values come from the process-wide stream": "With NULL, R's generator picks one",
    " Negative indices count from the end.": "",
    "gains leading ones": "gains trailing ones",
    "the position after its last": "its last position",
    "from 0 to groups - 1": "from 1 to groups",
    "the largest key + 1": "the largest key",
    "the index -1": "the index NA",
    "they get NaN, or 0 in an integer dtype": "they get NaN, or NA in an integer dtype",
    "With none,": "With NULL,",
}
TYPE_NOTES = {
    "axis": "Axes count from 1.",
    "axes": "Axes count from 1.",
    "indices": "Positions count from 1.",
    "positions": r"Positions count from 1; see \code{\link{lx_range}}.",
    "subscripts": r"A list, as \code{\link{lx_range}} describes.",
    "arrays": "A list.",
    "index_arrays": "A list. Positions count from 1.",
    "dtype": r"A name; see \code{\link{lx_dtype}}.",
    "order": r'Either \code{"column_major"} or \code{"row_major"}.',
    "device": r'A name such as \code{"cpu"} or \code{"cuda:0"}.',
}


def _text(text: str) -> str:
    for theirs, ours in REWORDINGS.items():
        text = text.replace(theirs, ours)
    return re.sub(r"[\\%{}]", r"\\\g<0>", text)


def _code(code: str) -> str:
    return re.sub(r"[\\%]", r"\\\g<0>", code)


def _wrapped(code: str) -> str:
    """Breaks a long line of R after its commas."""
    unbreakable = re.sub(r"(?<!,) ", "\0", code)
    lines = textwrap.wrap(
        unbreakable, 80, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return _code("\n".join(lines).replace("\0", " "))


def _item(operator: Operator, argument: Argument) -> str:
    note = TYPE_NOTES.get(argument.type, "")
    if argument.choice:
        words = (rf"\code{{{r_signature.string(word)}}}" for word in argument.choice.words)
        note = f"One of {', '.join(words)}."
    if argument.name == "skip":
        note = r"\code{NA} stands for whatever marks missing data in the input."
        note += r" It is what \code{NULL} means here." * (operator.name in r_signature.SKIPPING_NA)
    return f"  \\item{{{argument.name}}}{{{f'{_text(argument.doc)} {note}'.strip()}}}"


def _details(operator: Operator) -> str:
    notes = [
        "Flat order is by column." * operator.flattens,
        "Shapes are aligned from the first axis." * r_signature.broadcasts(operator),
        r"See \link{longaxis-operators} for the rules that all operators share.",
        r"It has a \link[=longaxis-gradients]{gradient}." * (operator.gradient_keeps is not None),
        r"See \link{longaxis-gradients} for examples." * (operator.family == "gradients"),
        f"Added in version {_text(operator.since)}.",
    ]
    return "\n".join(filter(None, notes))


def _value(operator: Operator) -> str:
    if not operator.results:
        return rf"\code{{{operator.arguments[0].name}}}, changed in place, invisibly."
    if len(operator.results) > 1:
        *others, last = (rf"\code{{{result.name}}}" for result in operator.results)
        what = f"A list of the arrays {', '.join(others)} and {last}."
    elif operator.gives_list and "arrays" in r_signature.input_types(operator):
        what = "A list of arrays, with the names of the one given. A lone array gives one."
    elif operator.gives_list:
        what = "A list of arrays."
    elif r_signature.gives_scalars(operator):
        what = "An array or, if it would have no axes and is not tracked, an R scalar."
    else:
        what = "An array."
    if any(result.type == "indices" for result in operator.results):
        what += " Indices count from 1."
    return f"{what}\nThe dtype: {_text(operator.result_dtype_doc)}"


def emit_page(operator: Operator) -> str:
    function = f"lx_{operator.name}"
    title = re.split(r"[.:;](?: |$)", operator.doc)[0]
    sections = {
        "description": _text(operator.doc),
        "usage": _wrapped(f"{function}({', '.join(r_signature.parameters(operator))})"),
        "arguments": "\n".join(_item(operator, each) for each in operator.arguments),
        "details": _details(operator),
        "value": _value(operator),
    }
    if operator.example:
        sections["examples"] = "\n".join(map(_wrapped, r_examples.help_lines(operator)))
    return (
        f"% {NOTICE}\n\\name{{{function}}}\n\\alias{{{function}}}\n\\title{{{_text(title)}}}\n"
        + "".join(f"\\{heading}{{\n{body}\n}}\n" for heading, body in sections.items())
        + f"\\concept{{{_text(operator.family.replace('_', ' '))}}}\n"
    )
