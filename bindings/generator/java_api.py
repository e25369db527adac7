"""Emits the Java methods of each operator, with its options, enums and result classes.

The overloads follow from the declaration by rules under which a new last argument only adds some,
so that a program compiled against an earlier table still links.
"""

from dataclasses import dataclass
from itertools import product, takewhile

from .java_names import (
    HAND_WRITTEN,
    JAVA_KEYWORDS,
    JVM_NAMES,
    OBJECT_METHODS,
    avoiding,
    comment,
    comment_text,
    constant,
    enum_of,
    pascal,
)
from .table import NOTICE, Argument, Choice, Operator

HEADER = f"// {NOTICE}\npackage org.longaxis;\n\n"
RECEIVERS = ("array", "indices", "operand")
MOST_OPTIONAL_BY_POSITION = 3
# A bare `true` or a second array says nothing to a reader, so these are named, through options.
ALWAYS_NAMED = ("bool", "order", "device", "array", "arrays", "indices", "index_arrays")
# Only an element can be a boolean. Other operands and scalars are bounds, counts and the like.
ELEMENTS = ("a", "b", "values", "fill_value", "skip")
INTEGER_LISTS = ("axes", "counts")
LIST = "java.util.List<NDArray>"
IN_PLACE_SINCE = "1.1"

# A table type's Java types: where another parameter follows, and in last place if that differs.
TYPES = {
    "array": ["NDArray"],
    "indices": ["NDArray"],
    "arrays": [LIST],
    "index_arrays": [LIST],
    "operand": ["NDArray", "Number"],
    "scalar": ["Number"],
    "positions": ["long", "Slice", "NDArray"],
    "subscripts": ["Subscript", "Subscript[]"],
    "shape": ["Shape"],
    "axes": ["long", "long[]"],
    "axis": ["long"],
    "count": ["long"],
    "counts": ["long", "long[]"],
    "bool": ["boolean"],
}
LAST_TYPES = TYPES | {
    "arrays": [LIST, "NDArray..."],
    "index_arrays": [LIST, "NDArray..."],
    "subscripts": ["Subscript..."],
    "shape": ["Shape", "long..."],
    "axes": ["long..."],
}


def method_name(operator: Operator) -> str:
    name = JVM_NAMES.get(operator.name, operator.name)
    return avoiding(JAVA_KEYWORDS | OBJECT_METHODS | HAND_WRITTEN, name)


def member_name(argument: Argument) -> str:
    return avoiding(JAVA_KEYWORDS | OBJECT_METHODS | {"close", "options"}, argument.name)


def options_class(operator: Operator) -> str:
    return f"{pascal(operator.name)}Options"


def result_type(operator: Operator) -> str:
    if operator.gives_list:
        return LIST
    return {0: "void", 1: "NDArray"}.get(len(operator.results), f"{pascal(operator.name)}Result")


def has_receiver(operator: Operator) -> bool:
    return bool(operator.required) and operator.required[0].type in RECEIVERS


def is_binary(operator: Operator) -> bool:
    return [argument.type for argument in operator.required] == ["operand", "operand"]


def has_in_place_form(operator: Operator) -> bool:
    """Arithmetic and bitwise operators have one, and comparisons do not."""
    return operator.name == "matmul" or (is_binary(operator) and operator.result_dtype != "bool")


def in_place_name(operator: Operator) -> str:
    return f"{method_name(operator)}InPlace"


def in_place_since(operator: Operator) -> str:
    return max(operator.since, IN_PLACE_SINCE, key=lambda text: [*map(int, text.split("."))])


def in_place_summary(operator: Operator) -> list[str]:
    left = operator.required[0].name
    return [
        comment_text(operator.doc),
        f"This array is {left} and also out: it gets the result, and keeps its shape and dtype.",
    ]


def in_place_defaults(operator: Operator) -> list[Argument]:
    """The arguments that lie between the operands and out."""
    return list(takewhile(lambda argument: not argument.is_out, operator.optional))


def summary(operator: Operator) -> list[str]:
    """The paragraphs that open an operator's documentation."""
    dtype = [f"Result dtype: {operator.result_dtype_doc}"] if operator.results else []
    return [comment_text(text) for text in (operator.doc, *dtype)]


@dataclass(frozen=True)
class Parameter:
    argument: Argument
    java_type: str

    @property
    def name(self) -> str:
        return member_name(self.argument)

    @property
    def declaration(self) -> str:
        return f"{self.java_type} {self.name}"

    @property
    def doc(self) -> str:
        return f"@param {self.name} {comment_text(self.argument.doc)}"

    @property
    def value(self) -> str:
        """What Call is given, to which null means none."""
        may_be_null = self.argument.nullable and self.argument.default is None
        if may_be_null or self.java_type in ("long", "boolean"):
            return self.name
        checked = f'java.util.Objects.requireNonNull({self.name}, "{self.name}")'
        return f"new Subscript[] {{{checked}}}" if self.java_type == "Subscript" else checked


def _by_position(operator: Operator) -> list[Argument]:
    # After two operands, a third could be mistaken for the static form's second.
    named = (*ALWAYS_NAMED, "operand") if is_binary(operator) else ALWAYS_NAMED
    leading = list(operator.required)
    for argument in operator.optional[:MOST_OPTIONAL_BY_POSITION]:
        # In std(0, 1), as in sum(0, 1), the second number must be an axis too.
        continues_axes = bool(leading) and leading[-1].type == "axes" and argument.type != "dtype"
        is_late_axes = argument.type == "axes" and argument != operator.optional[0]
        if argument.type in named or continues_axes or is_late_axes:
            break
        leading.append(argument)
    return leading[len(operator.required) :]


def _spellings(operator: Operator, argument: Argument, last: bool) -> list[Parameter]:
    if enum := enum_of(argument):
        return [Parameter(argument, enum)]
    types = (LAST_TYPES if last else TYPES)[argument.type]
    is_element = argument.type in ("operand", "scalar") and argument.name in ELEMENTS
    if is_element and operator.takes("boolean"):
        types = [*types, "boolean"]
    return [Parameter(argument, java_type) for java_type in types]


def _overloads(
    operator: Operator, arguments: list[Argument], options: bool
) -> list[list[Parameter]]:
    # Lists that pair up, as in moveaxis(0, 2), are all single numbers or all arrays.
    paired = sum(each.type in INTEGER_LISTS for each in arguments) > 1
    last = None if options or paired or not arguments else arguments[-1]
    return [
        list(parameters)
        for parameters in product(*(_spellings(operator, each, each is last) for each in arguments))
        if len({each.java_type for each in parameters if each.argument.type in INTEGER_LISTS}) <= 1
    ]


def _returning(operator: Operator, call: str) -> str:
    if operator.gives_list:
        return f"return java.util.List.of({call})"
    several = f"return new {result_type(operator)}({call})"
    return {0: call, 1: f"return {call}[0]"}.get(len(operator.results), several)


def _method(operator: Operator, parameters: list[Parameter], static: bool, options: bool) -> str:
    declared = [parameter.declaration for parameter in parameters]
    values = ["this"] * (not static) + [parameter.value for parameter in parameters]
    first, *rest = summary(operator)
    if not static:
        rest.insert(0, f"This array is {{@code {operator.required[0].name}}}.")
    docs = [first, *(f"<p>{text}" for text in rest), "", *(each.doc for each in parameters)]
    arguments = f"new Object[] {{{', '.join(values)}}}"
    if options:
        declared.append(f"{options_class(operator)} options")
        docs.append("@param options The optional arguments.")
        given = 'java.util.Objects.requireNonNull(options, "options").values'
        arguments = f"Call.joined({arguments}, {given})"

    call = _returning(operator, f'Call.run("{operator.name}", {arguments})')
    returned = result_type(operator)
    if operator.results:
        names = ", ".join(member_name(result) for result in operator.results)
        docs.append(f"@return the {' and '.join(names.rsplit(', ', 1))}")
    modifier = "static" if static else "final"
    return (
        comment([*docs, f"@since {comment_text(operator.since)}"], "  ")
        + f"  public {modifier} {returned} {method_name(operator)}({', '.join(declared)}) {{\n"
        + f"    {call};\n  }}\n"
    )


def _default(argument: Argument) -> str:
    return "null" if argument.default == "none" else constant(argument, argument.default or "")


def _in_place_method(operator: Operator, right: Parameter) -> str:
    first, second = in_place_summary(operator)
    docs = [first, f"<p>{second}", "", right.doc, f"@since {in_place_since(operator)}"]
    values = ", ".join(["this", right.value, *map(_default, in_place_defaults(operator)), "this"])
    return (
        comment(docs, "  ")
        + f"  public final void {in_place_name(operator)}({right.declaration}) {{\n"
        + f'    Call.run("{operator.name}", new Object[] {{{values}}})[0].close();\n  }}\n'
    )


def _methods(operator: Operator) -> list[str]:
    static = not has_receiver(operator)
    required = operator.required[0 if static else 1 :]
    optional = _by_position(operator)
    forms = [(required + optional[:count], False) for count in range(len(optional) + 1)]
    forms += [(required, True)] * bool(operator.optional)
    methods = [
        _method(operator, parameters, static, options)
        for arguments, options in forms
        for parameters in _overloads(operator, arguments, options)
    ]
    if is_binary(operator):
        left, right = operator.required
        methods += [
            _method(operator, [number, Parameter(right, "NDArray")], True, options)
            for number in _spellings(operator, left, last=False)
            if number.java_type != "NDArray"
            for options in (False, True)[: 1 + bool(operator.optional)]
        ]
    if has_in_place_form(operator):
        rights = _spellings(operator, operator.required[1], last=False)
        methods += [_in_place_method(operator, right) for right in rights]
    return methods


def emit_operators(operators: list[Operator]) -> str:
    docs = [
        "The operators of {@link NDArray}. One whose first argument is an array is a method of",
        "that array, and any other is static. A {@code Number} is a boxed primitive, or a",
        "{@code BigInteger} for the upper half of uint64.",
    ]
    methods = [method for operator in operators for method in _methods(operator)]
    return (
        f"{HEADER}{comment(docs)}public abstract sealed class Operators permits NDArray {{\n"
        + "\n".join(["  Operators() {}\n", *methods])
        + "}\n"
    )


def _setter(owner: str, position: int, docs: list[str], signature: str, value: str) -> str:
    return (
        comment([*docs, "@return these options"], "  ")
        + f"  public {owner} {signature} {{\n"
        + f"    this.values[{position}] = {value};\n    return this;\n  }}\n"
    )


def _setters(operator: Operator, position: int, argument: Argument) -> list[str]:
    owner = options_class(operator)
    setters = []
    default = comment_text(argument.default or "")
    opening = [f"Sets {{@code {argument.name}}}, which is {default} by default.", ""]
    for parameter in _spellings(operator, argument, last=True):
        signature = f"{parameter.name}({parameter.declaration})"
        value = parameter.value + ".clone()" * parameter.java_type.endswith(("...", "[]"))
        setters.append(_setter(owner, position, [*opening, parameter.doc], signature, value))
    if argument.nullable and argument.default != "none":
        docs = [f"Sets {{@code {argument.name}}} to none. {comment_text(argument.doc)}", ""]
        setters.append(_setter(owner, position, docs, f"without{pascal(argument.name)}()", "null"))
    return setters


def emit_options(operator: Operator) -> str:
    name = options_class(operator)
    members = [
        f"  final Object[] values = {{{', '.join(map(_default, operator.optional))}}};\n",
        f"  /** Starts from the defaults. */\n  public {name}() {{}}\n",
    ]
    for position, argument in enumerate(operator.optional):
        members += _setters(operator, position, argument)
    docs = comment([f"The optional arguments of {{@code {method_name(operator)}}}."])
    return f"{HEADER}{docs}public final class {name} {{\n" + "\n".join(members) + "}\n"


def emit_enum(choice: Choice, doc: str) -> str:
    constants = (f"  /** {{@code {word}}} */\n  {word.upper()}" for word in choice.words)
    return (
        f"{HEADER}{comment([comment_text(doc)])}"
        f"public enum {choice.class_name} implements Choice {{\n" + ",\n".join(constants) + "\n}\n"
    )


def emit_result(operator: Operator) -> str:
    name = result_type(operator)
    parts = [member_name(result) for result in operator.results]
    docs = [f"What {{@code {method_name(operator)}}} gives.", ""]
    docs += [f"@param {part} the {part}" for part in parts]
    components = ", ".join(f"NDArray {part}" for part in parts)
    items = ", ".join(f"results[{position}]" for position in range(len(parts)))
    return (
        f"{HEADER}{comment(docs)}public record {name}({components}) implements AutoCloseable {{\n"
        f"  {name}(NDArray[] results) {{\n    this({items});\n  }}\n\n"
        "  /** Closes each array. */\n  @Override\n  public void close() {\n"
        + "".join(f"    {part}.close();\n" for part in parts)
        + "  }\n}\n"
    )
