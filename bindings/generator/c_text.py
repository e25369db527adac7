"""The parts of a C header that operators and file calls share."""

import textwrap
from typing import NamedTuple


class Option(NamedTuple):
    type: str
    name: str
    default: str
    doc: str


def comment(paragraphs: list[str], indent: str = "") -> str:
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 90)]
    return f"{indent}/* " + f"\n{indent} * ".join(lines) + " */"


def options_struct(call: str, options: list[Option]) -> list[str]:
    """The lines of lx_CALL_options and lx_CALL_defaults()."""
    struct = f"lx_{call}_options"
    lines = [f"typedef struct {struct} {{", "  size_t struct_size;"]
    for option in options:
        lines.append(comment([f"{option.doc} Default: {option.default}."], "  "))
        lines.append(f"  {option.type} {option.name};")
    # Not sizeof: a later field could land in today's tail padding.
    last = options[-1].name if options else "struct_size"
    return [
        *lines,
        f"}} {struct};\n",
        f"static inline {struct} lx_{call}_defaults(void) {{",
        f"  {struct} options;",
        f"  options.struct_size = offsetof({struct}, {last}) + sizeof options.{last};",
        *(f"  options.{option.name} = {option.default};" for option in options),
        "  return options;\n}\n",
    ]


def header(guard: str, opening: str, lines: list[str]) -> str:
    """`opening` is the comment at the top."""
    body = "\n".join(lines)
    return f"""\
{opening}
#ifndef {guard}
#define {guard}

#include <longaxis_types.h>

#ifdef __cplusplus
extern "C" {{
#endif

{body}
#ifdef __cplusplus
}}
#endif

#endif
"""
