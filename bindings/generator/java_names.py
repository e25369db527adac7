"""How the table's names, sentences and numbers are spelled on the JVM."""

import html
import math
import re

from .table import Argument

JAVA_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """abstract assert boolean break byte case catch char class const continue default do double
        else enum extends false final finally float for goto if implements import instanceof int
        interface long native new null package private protected public return short static strictfp
        super switch synchronized this throw throws transient true try void volatile while yield""",
    )
)
OBJECT_METHODS = frozenset(
    {"clone", "equals", "finalize", "getClass", "hashCode"}
    | {"notify", "notifyAll", "toString", "wait"}
)
# The members that the NDArray classes declare by hand, and that an operator could be called.
HAND_WRITTEN = frozenset(
    {"address", "byteSize", "close", "device", "dtype", "element", "filled", "handle", "isClosed"}
    | {"isContiguous", "isReadOnly", "isTracked", "keep", "of", "rank", "read", "setElement"}
    | {"shape", "size", "strides", "wrap", "write"}
    | {
        verb + kind
        for verb in ("get", "set")
        for kind in ("BigInteger", "Boolean", "Double", "Long")
    }
    | {f"to{kind}Array" for kind in ("Boolean", "Byte", "Double", "Float", "Int", "Long", "Short")}
)
# `rank` is the number of axes.
JVM_NAMES = {"rank": "ranks"}


def camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda match: match[1].upper(), name)


def pascal(name: str) -> str:
    return camel(f"_{name}")


def avoiding(taken: frozenset[str], name: str) -> str:
    """The name in camel case, with an underscore after it if it is taken."""
    return camel(name) + "_" * (camel(name) in taken)


def comment_text(text: str) -> str:
    """Text that neither compiler nor documentation tool takes for markup."""
    return re.sub(r"[*@{}\\$^`\[\]]|__|,,", _entities, html.escape(text, quote=False))


def _entities(match: re.Match[str]) -> str:
    return "".join(f"&#{ord(character)};" for character in match[0])


def comment(lines: list[str], indent: str = "") -> str:
    body = "".join(f"{indent} * {line}".rstrip() + "\n" for line in lines)
    return f"{indent}/**\n{body}{indent} */\n"


def number(value: bool | int | float) -> str:
    """A literal that Java and Scala read alike."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value}L" if value < 2**63 else f'new java.math.BigInteger("{value}")'
    if math.isfinite(value):
        return repr(value)
    special = {math.inf: "POSITIVE_INFINITY", -math.inf: "NEGATIVE_INFINITY"}.get(value, "NaN")
    return f"java.lang.Double.{special}"


def enum_of(argument: Argument) -> str | None:
    """The class whose constants the table spells as words."""
    if argument.choice:
        return argument.choice.class_name
    return {"dtype": "DType", "order": "Order", "device": "Device"}.get(argument.type)


def constant(argument: Argument, text: str) -> str:
    """A default other than none, or a word of an example."""
    if enum := enum_of(argument):
        return f"{enum}.{text.upper()}"
    if text in ("true", "false"):
        return text
    return number(int(text) if re.fullmatch(r"-?\d+", text) else float(text))
