"""Emits the R package's lx_* functions, their help pages and the tests of their examples."""

from . import r_examples, r_help, r_rules
from .r_rules import flag, name, string
from .table import NOTICE, Operator


def _strings(pairs: dict[str, str]) -> str:
    return f"c({', '.join(f'{name(key)} = {string(value)}' for key, value in pairs.items())})"


def _function(operator: Operator) -> str:
    """r/R/operators.R says what the declaration's fields mean."""
    arguments = {each.name: r_rules.argument_type(operator, each) for each in operator.arguments}
    results = {each.name: r_rules.result_type(operator, each) for each in operator.results}
    nullable = ", ".join(string(each.name) for each in operator.arguments if each.nullable)
    choices = ", ".join(
        f"{name(each.name)} = c({', '.join(map(string, each.choice.words))})"
        for each in operator.arguments
        if each.choice
    )
    passed = ", ".join(f"{name(each)} = {name(each)}" for each in arguments)
    return f"""\
lx_{operator.name} <- function({", ".join(r_rules.parameters(operator))}) {{
  run_operator(
    list(
      name = {string(operator.name)},
      types = {_strings(arguments)},
      nullable = c({nullable}),
      choices = list({choices}),
      results = {_strings(results)},
      mirrored = {flag(r_rules.is_mirrored(operator))},
      moves_elements = {flag(r_rules.moves_elements(operator))},
      gives_scalars = {flag(r_rules.gives_scalars(operator))}
    ),
    list({passed})
  )
}}
"""


def files(operators: list[Operator]) -> dict[str, str]:
    return {
        "R/generated.R": "\n".join([f"# {NOTICE}\n", *map(_function, operators)]),
        "tests/testthat/test-generated.R": r_examples.emit_tests(operators),
        **{f"man/lx_{operator.name}.Rd": r_help.emit_page(operator) for operator in operators},
    }
