"""Emits the C++ on both sides of the table: what core/ops must define, and what calls it."""

import json

from .c_header import prototype
from .c_types import c_default, spelling, tagged
from .table import NOTICE, Argument, Choice, Operator, choices

KEYWORDS = frozenset({"delete"})
BY_VALUE = frozenset({"bool", "int64_t", "DType", "Order", "Device"})


def _function(operator: Operator) -> str:
    return operator.name + "_" * (operator.name in KEYWORDS)


def _type(argument: Argument) -> str:
    base = spelling(argument).cpp
    base = f"ops::{base}" if argument.choice else base
    return f"std::optional<{base}>" if argument.nullable else base


def _parameter(argument: Argument) -> str:
    by_value = spelling(argument).cpp in BY_VALUE or argument.choice
    return f"{_type(argument) if by_value else f'const {_type(argument)}&'} {argument.name}"


def _declaration(operator: Operator) -> str:
    count = len(operator.results)
    result = {0: "void", 1: "Array"}.get(count, f"std::array<Array, {count}>")
    result = "std::vector<Array>" if operator.gives_list else result
    parameters = ", ".join(map(_parameter, operator.arguments))
    return f"/// {operator.doc}\n{result} {_function(operator)}({parameters});\n"


def _enum(choice: Choice) -> str:
    return f"enum class {choice.class_name} : uint8_t {{ {', '.join(choice.words)} }};\n"


def emit_declarations(operators: list[Operator]) -> str:
    return "\n".join(
        [
            f"// {NOTICE}\n#pragma once\n",
            "#include <array>\n#include <optional>\n#include <vector>\n",
            '#include "ops/support/arguments.h"\n\nnamespace lx::ops {\n',
            *map(_enum, choices(operators)),
            *map(_declaration, operators),
            "}  // namespace lx::ops\n",
        ]
    )


def _call_struct(operator: Operator) -> str:
    return operator.name.title().replace("_", "")


def _rule(operator: Operator) -> str:
    members = [*(each for each in operator.arguments if not each.is_out), *operator.results]
    fields = "".join(f"  const {_type(each)}& {each.name};\n" for each in members)
    return (
        f"namespace calls {{\nstruct {_call_struct(operator)} {{\n{fields}}};\n}}\n"
        f"void rule(Step& step, const calls::{_call_struct(operator)}& call);\n"
    )


def emit_rules(operators: list[Operator]) -> str:
    return "\n".join(
        [
            f"// {NOTICE}\n#pragma once\n",
            '#include "grad/step.h"\n#include "ops/operators.h"\n\nnamespace lx::grad {\n',
            *(_rule(operator) for operator in operators if operator.gradient_keeps),
            "}  // namespace lx::grad\n",
        ]
    )


def _missing_codes(operator: Operator) -> str:
    if not operator.moves:
        return "drop_missing(made);"
    if operator.gives_list:
        return f"pass_missing({operator.moves}, made);"
    if operator.moves == "arrays":
        return "join_missing(arrays, made[0]);"
    return f"drop_missing(made); made[0].missing = {operator.moves}.missing;"


def _deferring(operator: Operator) -> list[str]:
    """One that only defers accounts for its own reads, since it may make none."""
    reads = [
        f"will_{'stream' if each.name in operator.streams else 'read_in_memory'}({each.name});"
        for each in operator.inputs
        if operator.streams or not operator.defers
    ]
    return reads + ["const Deferring deferring(!taping.has_tracked_input());"] * operator.defers


def _recorded(operator: Operator, call: str) -> list[str]:
    """Statements that make the call, and put it on the tape if an input is tracked."""
    lines = [f'grad::Step taping("{operator.name}");']
    lines += [f"taping.writes({argument.name});" for argument in operator.targets]
    differentiable = (
        each for each in operator.inputs if each.type in ("array", "arrays", "operand")
    )
    lines += [f"taping.reads({argument.name});" for argument in differentiable]
    lines += _deferring(operator)
    run = f"taping.run([&] {{ return {call}; }})"
    if not operator.results:
        return [*lines, f"{run};", "taping.records({});", "hand_over({}, results);"]
    members = [each.name for each in operator.arguments if not each.is_out]
    members += (
        ["made"] if operator.gives_list else [f"made[{i}]" for i in range(len(operator.results))]
    )
    rule = f"grad::rule(taping, grad::calls::{_call_struct(operator)}{{{', '.join(members)}}})"
    single = len(operator.results) == 1 and not operator.gives_list
    return [
        *lines,
        f"std::array made{{{run}}};" if single else f"auto made = {run};",
        f"if (taping.records(made)) {rule if operator.gradient_keeps else 'taping.lacks_rule()'};",
        "taping.finish();",
        _missing_codes(operator),
        "hand_over(made, results);",
    ]


def _dtype_check(operator: Operator) -> list[str]:
    """`accepts` is about the first array, the two operands, or else the dtype to be made."""
    if operator.accepts == "all":
        return []
    first, *others = operator.arguments
    accepted = f'Accepted(kinds::{operator.accepts.replace(" ", "_")}, "{operator.accepts}")'
    if first.type in ("array", "indices"):
        return [f'{accepted}.check_{first.type}({first.name}, "{first.name}");']
    if first.type == "operand":
        return [f"{accepted}.check_operands({first.name}, {others[0].name});"]
    return [f"{accepted}.check_result(dtype, out);"]


def _entry(operator: Operator) -> str:
    parameters, reads = [], []
    for position, argument in enumerate(operator.arguments):
        default = tagged(argument, c_default(argument)) if argument.default else "std::nullopt"
        parameters.append(f'    {{"{argument.name}", {default}}},\n')
        getter = "get_optional" if argument.nullable else "get"
        read = f"given.{getter}<{spelling(argument).cpp}>({position})"
        if (operator.name, argument.name) == ("grad", "inputs"):  # a tape may span devices
            read = f"given.get_from_any_device<{spelling(argument).cpp}>({position})"
        if choice := argument.choice:
            read = f"given.get_choice({position}, ops::{choice.class_name}::{choice.words[-1]})"
        reads.append(f"  const auto {argument.name} = {read};\n")
    call = f"ops::{_function(operator)}({', '.join(each.name for each in operator.arguments)})"
    name = operator.name
    manages_tape = operator.family == "gradients"
    lines = [f"hand_over({call}, results);"] if manages_tape else _recorded(operator, call)
    lines = [*_dtype_check(operator), "check_budget();", *lines]
    statements = "".join(f"  {line}\n" for line in lines)
    count = "LX_NONE" if operator.gives_list else len(operator.results)
    return (
        f"const Parameter {name}_parameters[] = {{\n{''.join(parameters)}}};\n\n"
        f"void run_{name}(const Arguments& given, Results results) {{\n"
        f"{''.join(reads)}{statements}}}\n\n"
        f'const Operator {name}_entry{{"{name}", {json.dumps(operator.signature)},\n'
        f"    {json.dumps(operator.doc)},\n"
        f"    {name}_parameters, {count}, run_{name}}};\n"
    )


def _typed_function(operator: Operator) -> str:
    name = operator.name
    values = [tagged(argument, argument.name) for argument in operator.required]
    values += [tagged(argument, f"chosen.{argument.name}") for argument in operator.optional]
    results = ", ".join(result.name for result in operator.results)
    if operator.gives_list:
        places = f"const ListResult results{{{results}}}"
    else:
        places = f"const std::array<lx_array*, {len(operator.results)}> results{{{results}}}"
    return (
        f"{prototype(operator)} {{\n"
        f'  return guarded("{name}", [&] {{\n'
        f"    [[maybe_unused]] const auto chosen = over_defaults(options, lx_{name}_defaults());\n"
        f"    const lx_value in_order[] = {{{', '.join(values)}}};\n"
        f"    {places};\n"
        f"    run_{name}(Arguments({name}_parameters, in_order), results);\n"
        "  });\n}\n"
    )


def emit_entry_points(operators: list[Operator]) -> str:
    entries = ", ".join(f"&{name}_entry" for name in sorted(each.name for each in operators))
    return "\n".join(
        [
            f'// {NOTICE}\n#include "grad/rules.h"\n',
            '#include "accepted.h"\n#include "deferred_arguments.h"\n#include "guard.h"',
            '#include "operator.h"\n#include "result_missing.h"\n',
            "namespace lx::capi {\nnamespace {\n",
            *map(_entry, operators),
            f"const Operator* const entries[] = {{{entries}}};\n\n}}  // namespace\n",
            "std::span<const Operator* const> operator_table() { return entries; }\n",
            "}  // namespace lx::capi\n\nusing namespace lx::capi;\n",
            *map(_typed_function, operators),
        ]
    )
