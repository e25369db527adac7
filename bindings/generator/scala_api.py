"""Emits the Scala methods of each operator, with named and default arguments."""

import re

from .java_api import (
    LIST,
    has_in_place_form,
    has_receiver,
    in_place_defaults,
    in_place_name,
    in_place_since,
    in_place_summary,
    is_binary,
    result_type,
    summary,
)
from .java_names import (
    HAND_WRITTEN,
    JVM_NAMES,
    OBJECT_METHODS,
    avoiding,
    camel,
    comment,
    comment_text,
    constant,
    enum_of,
)
from .table import NOTICE, Argument, Operator, choices

KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """abstract case catch class def do else enum export extends false final finally for forSome
        given if implicit import lazy macro match new null object override package private protected
        return sealed super then this throw trait true try type val var while with yield""",
    )
)
TAKEN = OBJECT_METHODS | {"asInstanceOf", "eq", "isInstanceOf", "ne", "synchronized"}
TAKEN_IN_NDARRAY = (
    (TAKEN | HAND_WRITTEN)
    | {"apply", "asJava", "chunks", "fromJava", "update"}
    | {"toArray", "toBigInt", "toBoolean", "toDouble", "toLong"}
)
# A caller would have to put a keyword in backquotes.
RENAMED = JVM_NAMES | {"var": "variance"}

TYPES = {
    "array": "NDArray",
    "indices": "NDArray",
    "arrays": "Seq[NDArray]",
    "index_arrays": "Seq[NDArray]",
    "operand": "Operand",
    "scalar": "Scalar",
    "positions": "Positions",
    "subscripts": "Seq[Subscript]",
    "shape": "Extents",
    "axes": "Axes",
    "axis": "Long",
    "count": "Long",
    "counts": "Counts",
    "bool": "Boolean",
}
TAKE_NONE = ("operand", "scalar", "positions", "shape", "axes", "counts")

SYMBOLS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "remainder": "%",
    "pow": "**",
    "matmul": "%*%",
    "equal": "===",
    "not_equal": "=!=",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "bitwise_and": "&",
    "bitwise_or": "|",
    "bitwise_xor": "^",
    "bitwise_left_shift": "<<",
    "bitwise_right_shift": ">>",
    "negative": "unary_-",
    "positive": "unary_+",
    "bitwise_invert": "unary_~",
    "logical_not": "unary_!",
}


def _quoted(name: str) -> str:
    return f"`{name}`" if name in KEYWORDS or name.endswith("_") else name


def method_name(operator: Operator) -> str:
    return _quoted(avoiding(TAKEN_IN_NDARRAY, RENAMED.get(operator.name, operator.name)))


def parameter_name(argument: Argument) -> str:
    return _quoted(camel(argument.name))


def result_name(result: Argument) -> str:
    return _quoted(avoiding(TAKEN | {"close", "copy"}, result.name))


def _default(argument: Argument) -> str:
    return "None" if argument.default == "none" else constant(argument, argument.default or "")


def _parameter(argument: Argument, with_default: bool) -> str:
    spelled = enum_of(argument) or TYPES[argument.type]
    if argument.nullable and argument.type not in TAKE_NONE:
        spelled = f"Maybe[{spelled}]"
    text = f"{parameter_name(argument)}: {spelled}"
    if not with_default or argument.default is None:
        return text
    return f"{text} = {_default(argument)}"


def _passed(argument: Argument) -> str:
    """Call takes any Seq for one of arrays."""
    return parameter_name(argument) + ".map(_.asJava).toArray" * (argument.type == "subscripts")


def _definition(operator: Operator, count: int, on_array: bool) -> str:
    """The method that takes the first `count` arguments."""
    arguments = operator.arguments[on_array:count]
    whole = count == len(operator.arguments)
    declared = ", ".join(_parameter(argument, whole) for argument in arguments)
    values = [f'"{operator.name}"', *["this"] * on_array, *map(_passed, arguments)]
    returned = result_type(operator).replace("void", "Unit").replace(LIST, "IndexedSeq[NDArray]")
    call = {"Unit": "Call.unit", "NDArray": "Call.one"}.get(returned, "Call.all")
    body = f"{call}({', '.join(values)})"
    if len(operator.results) > 1:
        body = f"new {returned}({body})"
    return f"final def {method_name(operator)}({declared}): {returned} =\n    {body}\n"


def _methods(operator: Operator, on_array: bool) -> str:
    docs = [line for paragraph in summary(operator) for line in (paragraph, "")]
    docs += [
        f"@param {camel(argument.name)} {comment_text(argument.doc)}"
        for argument in operator.arguments[on_array:]
    ]
    count = len(operator.arguments)
    # A caller compiled before an argument was added links to one of these, public on the JVM.
    earlier = [
        f"  private[scaladsl] {_definition(operator, shorter, on_array)}"
        for shorter in range(len(operator.required), count)
    ]
    since = f"@since {comment_text(operator.since)}"
    whole = _definition(operator, count, on_array)
    return f"{comment([*docs, since], '  ')}  {whole}{''.join(earlier)}"


def _symbol(operator: Operator, parameter: str, values: str) -> str:
    return (
        f"  /** {comment_text(operator.doc)} */\n"
        f"  final def {SYMBOLS[operator.name]} {parameter}: NDArray =\n"
        f'    Call.one("{operator.name}", {values})\n'
    )


def _in_place_method(operator: Operator) -> str:
    right = operator.required[1]
    docs = [line for paragraph in in_place_summary(operator) for line in (paragraph, "")]
    docs += [f"@param {camel(right.name)} {comment_text(right.doc)}"]
    values = ["this", parameter_name(right), *map(_default, in_place_defaults(operator)), "this"]
    return (
        comment([*docs, f"@since {in_place_since(operator)}"], "  ")
        + f"  final def {in_place_name(operator)}({_parameter(right, False)}): Unit =\n"
        + f'    Call.one("{operator.name}", {", ".join(values)}).close()\n'
    )


def _compound_symbol(operator: Operator) -> str:
    right = TYPES[operator.required[1].type]
    return (
        f"  /** The same as `{in_place_name(operator)}`. */\n"
        f"  final def {SYMBOLS[operator.name]}= (that: {right}): Unit =\n"
        f"    array.{in_place_name(operator)}(that)\n"
    )


def _result(operator: Operator) -> str:
    name = result_type(operator)
    parts = [result_name(result) for result in operator.results]
    items = ", ".join(f"results({position})" for position in range(len(parts)))
    return (
        f"/** What `{camel(operator.name)}` gives. */\n"
        f"final case class {name}({', '.join(f'{part}: NDArray' for part in parts)})"
        " extends AutoCloseable {\n"
        f"  private[scaladsl] def this(results: IndexedSeq[NDArray]) = this({items})\n\n"
        f"  override def close(): Unit = Seq({', '.join(parts)}).foreach(_.close())\n}}\n"
    )


def _class(doc: str, declaration: str, members: list[str]) -> str:
    return f"/** {doc} */\nabstract class {declaration} {{\n" + "\n".join(members) + "}\n"


def emit(operators: list[Operator]) -> str:
    methods = [_methods(each, on_array=True) for each in operators if has_receiver(each)]
    functions = [
        _methods(each, on_array=False)
        for each in operators
        if is_binary(each) or not has_receiver(each)
    ]
    in_place = [each for each in operators if has_in_place_form(each)]
    methods += map(_in_place_method, in_place)
    reflected = []
    for operator in (each for each in operators if each.name in SYMBOLS):
        if len(operator.required) == 1:
            methods.append(_symbol(operator, "", "this"))
        elif is_binary(operator):
            methods.append(_symbol(operator, "(that: Operand)", "this, that"))
            reflected.append(_symbol(operator, "(that: NDArray)", "number, that"))
        else:
            methods.append(_symbol(operator, "(that: NDArray)", "this, that"))
    enums = ["DType", "Device", "Order", *(choice.class_name for choice in choices(operators))]
    parts = [
        f"// {NOTICE}\npackage org.longaxis.scaladsl\n",
        f"import org.longaxis.{{{', '.join(enums)}}}\n",
        _class("The operators of an array.", "Operators private[scaladsl] ()", methods),
        _class("The operators that need no array.", "Functions private[scaladsl] ()", functions),
        _class(
            "The symbols that follow a number, as in `1 - x`.",
            "NumberOperators private[scaladsl] (number: Any)",
            reflected,
        ),
        _class(
            "The symbols that change a `val` in place, as in `w -= 1`.",
            "CompoundOperators private[scaladsl] (array: NDArray)",
            [_compound_symbol(each) for each in in_place if each.name in SYMBOLS],
        ),
        *(_result(each) for each in operators if len(each.results) > 1),
    ]
    return "\n".join(parts)
