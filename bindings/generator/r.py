"""Emits the R package's lx_* functions, their help pages and the tests of their examples."""

from . import dtypes, r_examples, r_help, r_signature
from .r_signature import flag, name, string
from .table import NOTICE, Operator, Table


def _strings(pairs: dict[str, str]) -> str:
    return f"c({', '.join(f'{name(key)} = {string(value)}' for key, value in pairs.items())})"


def _declaration(operator: Operator) -> str:
    """r/R/operators.R says what the fields mean."""
    arguments = {
        each.name: r_signature.argument_type(operator, each) for each in operator.arguments
    }
    results = {each.name: r_signature.result_type(operator, each) for each in operator.results}
    nullable = ", ".join(
        flag(r_signature.passes_null(operator, each)) for each in operator.arguments
    )
    choices = ", ".join(
        f"{name(each.name)} = c({', '.join(map(string, each.choice.words))})"
        for each in operator.arguments
        if each.choice
    )
    return f"""\
declared_{operator.name} <- list(
  name = {string(operator.name)},
  types = {_strings(arguments)},
  nullable = c({nullable}),
  choices = list({choices}),
  results = {_strings(results)},
  mirrored = {flag(r_signature.is_mirrored(operator))},
  moves_elements = {flag(r_signature.moves_elements(operator))},
  picks_elements = {flag(r_signature.picks_elements(operator))},
  leaves_gaps = {flag(operator.name in r_signature.WITH_GAPS)},
  gives_scalars = {flag(r_signature.gives_scalars(operator))},
  keeps_labels = {flag(operator.name in r_signature.COPYING)},
  is_plain = {flag(r_signature.is_plain(operator))}
)
"""


def _body(operator: Operator) -> list[str]:
    """An array that was written to comes back as the caller's own, and not as a view of it."""
    names = [name(each.name) for each in operator.arguments]
    passed = ", ".join(f"{each} = {each}" for each in names)
    call = f".Call(R_swig_run_operator, declared_{operator.name}, list({passed}), FALSE)"
    outs = [f" %||% {each.name}" for each in operator.arguments if each.is_out]
    if not operator.results:
        return [call, f"invisible({names[0]})"]
    if len(operator.results) == 1:
        return [call + "".join(outs)]
    if not outs:
        labels = ", ".join(string(result.name) for result in operator.results)
        return [f"results <- {call}", f"names(results) <- c({labels})", "results"]
    items = (
        f"{name(result.name)} = results[[{place}]]{out}"
        for place, (result, out) in enumerate(zip(operator.results, outs, strict=True), 1)
    )
    return [f"results <- {call}", f"list({', '.join(items)})"]


def _function(operator: Operator) -> str:
    head = f"lx_{operator.name} <- function({', '.join(r_signature.parameters(operator))}) {{"
    return "\n".join(
        [_declaration(operator), head, *(f"  {line}" for line in _body(operator)), "}\n"]
    )


def files(table: Table) -> dict[str, str]:
    operators = table.operators
    return {
        "src/dtypes.h": dtypes.emit_r(table.dtypes),
        "R/generated.R": "\n".join([f"# {NOTICE}\n", *map(_function, operators)]),
        "tests/testthat/test-generated.R": r_examples.emit_tests(operators),
        **{f"man/lx_{operator.name}.Rd": r_help.emit_page(operator) for operator in operators},
    }
