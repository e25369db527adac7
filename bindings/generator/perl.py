"""Emits the Perl module's operator table with its POD, and the examples as a test."""

from . import dtypes, perl_examples, perl_pod
from .perl_signature import is_lvalue, is_method, perl_type, positional_options
from .table import NOTICE, Argument, Operator, Table


def _parameters(operator: Operator, arguments: list[Argument]) -> str:
    """Pairs of a name and a type. The type of a choice is the list of its words."""
    return perl_examples.spelled(
        [
            [each.name, list(each.choice.words) if each.choice else perl_type(operator, each)]
            for each in arguments
        ]
    )


def _entry(operator: Operator) -> str:
    return f"""\
    {{
        name       => '{operator.name}',
        required   => {_parameters(operator, operator.required)},
        optional   => {_parameters(operator, operator.optional)},
        positional => {len(positional_options(operator))},
        is_method  => {int(is_method(operator))},
        is_lvalue  => {int(is_lvalue(operator))},
    }},
"""


def _module(operators: list[Operator]) -> str:
    return f"""\
# {NOTICE}
package LongAxis::Operators;

use v5.36;

my @TABLE = (
{"".join(map(_entry, operators))});

sub table () {{ return @TABLE }}

1;

__END__

{perl_pod.emit(operators)}"""


def files(table: Table) -> dict[str, str]:
    operators = table.operators
    return {
        "lib/LongAxis/DTypes.pm": dtypes.emit_perl(table.dtypes),
        "src/dtypes.h": dtypes.emit_perl_c(table.dtypes),
        "lib/LongAxis/Operators.pm": _module(operators),
        "t/table.t": perl_examples.emit([each for each in operators if each.example]),
    }
