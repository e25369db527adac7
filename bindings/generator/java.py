"""The generated sources of the Maven modules, a folder to each source root."""

from . import dtypes, java_api, java_examples, scala_api, scala_examples
from .table import Table


def files(table: Table) -> dict[str, str]:
    operators = table.operators
    classes = {"Operators": java_api.emit_operators(operators)}
    for operator in operators:
        for argument in operator.arguments:
            if choice := argument.choice:
                classes.setdefault(choice.class_name, java_api.emit_enum(choice, argument.doc))
        if operator.optional:
            classes[java_api.options_class(operator)] = java_api.emit_options(operator)
        if len(operator.results) > 1:
            classes[java_api.result_type(operator)] = java_api.emit_result(operator)
    with_examples = [operator for operator in operators if operator.example]
    return {
        "core/main/org/longaxis/DType.java": dtypes.emit_java(table.dtypes),
        **{f"core/main/org/longaxis/{name}.java": text for name, text in classes.items()},
        "core/test/org/longaxis/TableExamplesTest.java": java_examples.emit(with_examples),
        "scala/main/Operators.scala": scala_api.emit(operators),
        "scala/test/TableExamplesTest.scala": scala_examples.emit(with_examples),
    }
