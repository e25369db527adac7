"""Emits the parts of longaxis.hpp that come from the tables: dtypes, options and operators."""

import textwrap

from . import dtypes, file_calls, table
from .c_text import Option
from .c_types import spelling
from .table import Argument, Choice, Operator, choices

# What stands for a type that may be left out, where std::optional will not do.
OPTIONAL = {"Array": "Array", "Operand": "Operand", "Scalar": "Scalar", "Dims": "OptionalDims"}
BY_REFERENCE = ("Array", "Operand", "Positions", "Dims", "std::vector")
# For each C type and default of a file option, those in C++.
FILE_OPTIONS = {
    ("bool", "false"): ("bool", "false"),
    ("const char*", "NULL"): ("std::optional<std::string>", ""),
    ("lx_dim_t", "0"): ("Integer", "0"),
    ("lx_dim_t", "LX_NONE"): ("std::optional<Integer>", ""),
    ("lx_dims", "lx_dims_of(NULL, LX_NONE)"): ("OptionalDims", ""),
    ("lx_dtype", "LX_NO_DTYPE"): ("std::optional<DType>", ""),
    ("lx_load_mode", "LX_LOAD_COPY"): ("LoadMode", "LoadMode::copy"),
    ("lx_metadata", "lx_carried_metadata()"): ("OptionalMetadata", ""),
    ("lx_missing", "lx_no_missing()"): ("Missing", ""),
    ("lx_order", "LX_ROW_MAJOR"): ("Order", "Order::row_major"),
    ("lx_presence", "LX_DETECT"): ("std::optional<bool>", ""),
    ("lx_texts", "lx_texts_of(NULL, LX_NONE)"): ("OptionalTexts", ""),
}


def identifier(name: str) -> str:
    return f"{name}_" if name in ("bool", "delete") else name


def struct_name(call: str, role: str) -> str:
    return "".join(word.capitalize() for word in call.split("_")) + role


def type_of(argument: Argument) -> str:
    """The core's name for it, but with integers checked."""
    plain = spelling(argument).cpp.replace("int64_t", "Integer")
    return OPTIONAL.get(plain, f"std::optional<{plain}>") if argument.nullable else plain


def _comment(paragraphs: list[str], indent: str = "") -> str:
    lines = (line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 90))
    return "".join(f"{indent}/// {line}\n" for line in lines)


def _header(name: str, notice: str, include: str, parts: list[str]) -> str:
    guard = f"LONGAXIS_{name.upper()}_HPP"
    body = "\n".join(parts)
    return f"""\
// {notice}
#ifndef {guard}
#define {guard}

#include <{include}>

namespace lx {{
inline namespace v1 {{

{body}
}}  // namespace v1
}}  // namespace lx

#endif
"""


def _field(option: Option) -> str:
    default = f" = {option.default}" if option.default else "{}"
    return f"{_comment([option.doc], '  ')}  {option.type} {option.name}{default};\n"


def emit_dtypes(every: list[dtypes.DType]) -> str:
    names = [identifier(each.name) for each in every]
    members = "".join(f"  {identifier(each.name)} = LX_{each.name.upper()},\n" for each in every)
    kinds = ", ".join(dict.fromkeys(each.kind for each in every))
    kind_of_each = "".join(f"      Kind::{each.kind},\n" for each in every)
    parts = [
        f"enum class DType : lx_dtype {{\n{members}}};\n",
        "".join(f"inline constexpr DType {name} = DType::{name};\n" for name in names),
        f"inline constexpr DType dtypes[] = {{{', '.join(names)}}};\n",
        f"enum class Kind {{ {kinds} }};\n",
        "constexpr Kind kind_of(DType dtype) {\n"
        f"  constexpr Kind kinds[] = {{\n{kind_of_each}  }};\n"
        "  return kinds[static_cast<lx_dtype>(dtype)];\n}\n",
    ]
    return _header("dtypes", dtypes.NOTICE, "longaxis.h", parts)


def _file_options(call: file_calls.FileCall) -> str:
    fields, copies = "", ""
    for option in call.options:
        cpp_type, default = FILE_OPTIONS[option.type, option.default]
        fields += _field(option._replace(type=cpp_type, default=default))
        copies += f"    options.{option.name} = c_form({option.name});\n"
    c_struct = f"lx_{call.name}_options"
    return (
        f"struct {struct_name(call.name, 'Options')} {{\n{fields}\n"
        f"  {c_struct} to_c(detail::CForms& c_form) const {{\n"
        f"    {c_struct} options = lx_{call.name}_defaults();\n{copies}"
        "    return options;\n  }\n};\n"
    )


def emit_file_options(calls: list[file_calls.FileCall]) -> str:
    structs = list(map(_file_options, calls))
    return _header("file_options", file_calls.NOTICE, "longaxis/file_values.hpp", structs)


def _enum(choice: Choice) -> str:
    members = "".join(f"  {word} = {choice.constant(word)},\n" for word in choice.words)
    return f"enum class {choice.class_name} : lx_{choice.name} {{\n{members}}};\n"


def _option(argument: Argument) -> Option:
    assert argument.default is not None
    default = "" if argument.default == "none" else argument.default
    if argument.choice or argument.type == "order":
        default = f"{type_of(argument)}::{default}"
    return Option(type_of(argument), argument.name, default, argument.doc)


def _parameter(argument: Argument) -> str:
    spelled = type_of(argument)
    return f"const {spelled}& " if spelled.startswith(BY_REFERENCE) else f"{spelled} "


def _result(operator: Operator, call: str) -> tuple[str, str]:
    """Its type, and the statements that make it of the call's list."""
    if operator.gives_list:
        return "std::vector<Array>", f"return {call};"
    if len(operator.results) > 1:
        each = ", ".join(f"results[{place}]" for place in range(len(operator.results)))
        body = f"const std::vector<Array> results = {call};\n  return {{{each}}};"
        return struct_name(operator.name, "Result"), body
    if operator.gives_views:
        return "View", f"return View({call}[0]);"
    return ("Array", f"return {call}[0];") if operator.results else ("void", f"{call};")


def _operator(operator: Operator) -> str:
    name, options = identifier(operator.name), struct_name(operator.name, "Options")
    parameters = [_parameter(argument) + argument.name for argument in operator.required]
    required = [argument.name for argument in operator.required]
    passed = required + [f"options.{argument.name}" for argument in operator.optional]
    result, body = _result(operator, f'detail::invoke("{operator.name}", {{{", ".join(passed)}}})')
    has_only_a_result = operator.results and name != "evaluate"

    def function(more: list[str], statements: str, may_write: bool) -> str:
        marks = "[[nodiscard]] inline" if has_only_a_result and not may_write else "inline"
        return f"{marks} {result} {name}({', '.join(parameters + more)}) {{\n  {statements}\n}}\n"

    text = ""
    if operator.optional:
        fields = "".join(_field(_option(argument)) for argument in operator.optional)
        text += f"struct {options} {{\n{fields}}};\n\n"
    if len(operator.results) > 1:
        fields = "".join(f"  Array {each.name};\n" for each in operator.results)
        text += f"struct {result} {{\n{fields}}};\n\n"
    docs = [operator.doc, *(f"{each.name}: {each.doc}" for each in operator.required)]
    docs += [f"Result dtype: {operator.result_dtype_doc}"] if operator.results else []
    text += _comment(docs)
    if not operator.optional:
        return text + function([], body, may_write=False)
    # Two functions, since only one with `out` may be called for its effect.
    with_defaults = f"return {name}({', '.join([*required, f'{options}()'])});"
    text += function([f"const {options}& options"], body, may_write=bool(operator.targets))
    return text + function([], with_defaults, may_write=False)


def emit_operators(operators: list[Operator]) -> str:
    parts = [*map(_enum, choices(operators)), *map(_operator, operators)]
    return _header("operators", table.NOTICE, "longaxis/invoke.hpp", parts)
