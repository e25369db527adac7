"""Spells the table's examples in R.

The table's results hold for row-major order and for operands aligned from the last axis. Where
either matters, R's example is the mirror image: every array has its axes reversed.
"""

import math
from typing import Any

from . import r_signature
from .table import NOTICE, Argument, Operator, literal


def _number(value: bool | int | float, integer_suffix: str = "") -> str:
    if isinstance(value, bool):
        return r_signature.flag(value)
    if isinstance(value, int):
        return f"{value}{integer_suffix * (abs(value) < 2**31)}"
    return {"nan": "NaN", "inf": "Inf", "-inf": "-Inf"}.get(repr(value), repr(value))


def _vector(values: list[Any], integer_suffix: str = "") -> str:
    items = [_number(value, integer_suffix) for value in values]
    return items[0] if len(items) == 1 else f"c({', '.join(items)})" if items else "numeric()"


def _mapped(nested: Any, change: Any) -> Any:
    if isinstance(nested, list):
        return [_mapped(each, change) for each in nested]
    return change(nested)


def _position(index: int, extent: int) -> int:
    return index + 1 if index >= 0 else index + 1 + extent


def _range(bounds: dict[str, int], extent: int) -> str:
    positions = range(extent)[bounds.get("start") : bounds.get("stop") : bounds.get("step")]
    if not positions:
        return "integer()"
    step = f", by = {positions.step}" * (positions.step != 1)
    return f"lx_range({positions[0] + 1}, {positions[-1] + 1}{step})"


class Example:
    def __init__(self, operator: Operator) -> None:
        self.operator = operator
        self.given = dict(operator.example)
        first = operator.arguments[0]
        subject: Any = self.given.get(first.name, 0) if first.type in r_signature.ARRAY_TYPES else 0
        self.shape = literal(subject[0] if first.type == "arrays" else subject).shape
        # A list of bools picks along the first axis in every language.
        picks_rows = "mask" in self.given and len(literal(self.given["mask"]).shape) == 1
        self.mirrored = r_signature.is_mirrored(operator) and not picks_rows
        # Unless all is mirrored, the table's default order has to be asked for.
        if not self.mirrored and {"order", "indices"} <= r_signature.input_types(operator):
            self.given.setdefault("order", "row_major")
        if self.mirrored and len(self.shape) > 1:
            for argument in operator.optional:
                if argument.type in ("axis", "axes") and argument.default != "none":
                    self.given.setdefault(argument.name, int(argument.default or 0))

    def _array(self, nested: Any, mirrored: bool) -> str:
        array = literal(nested)
        elements = _vector(array.elements, "L")
        if len(array.shape) < 2:
            return elements
        if mirrored:
            return f"array({elements}, {_vector(array.shape[::-1])})"
        if len(array.shape) == 2:
            return f"matrix({elements}, nrow = {array.shape[0]}, byrow = TRUE)"
        return f"aperm(array({elements}, {_vector(array.shape[::-1])}))"

    def _axis(self, axis: int) -> int:
        rank = len(self.shape)
        if "shape" not in self.given and not self.operator.gives_list:
            # An operator that adds an axis counts those of its result.
            rank = max(rank, len(literal(next(iter(self.operator.gives.values()))).shape))
        place = _position(axis, rank)
        return rank + 1 - place if self.mirrored else place

    def _positions(self, value: Any, extent: int) -> str:
        if isinstance(value, dict):
            return _range(value, extent)
        shifted = _mapped(value, lambda i: i if isinstance(i, bool) else _position(i, extent))
        return self._array(shifted, self.mirrored)

    def _subscripts(self, subscripts: list[Any]) -> str:
        items = [self._positions(*pair) for pair in zip(subscripts, self.shape, strict=False)]
        items += ["TRUE"] * (len(self.shape) - len(items))
        return f"list({', '.join(items[::-1] if self.mirrored else items)})"

    def _value(self, argument: Argument) -> str:
        value = self.given[argument.name]
        listed = value if isinstance(value, list) else [value]
        kind = r_signature.argument_type(self.operator, argument)
        match "shape" if kind == "shape" else argument.type:
            case "arrays":
                return f"list({', '.join(self._array(each, self.mirrored) for each in value)})"
            case "indices" | "positions":
                axis = self.given.get("axis")
                extent = math.prod(self.shape) if axis is None else self.shape[axis]
                return self._positions(value, extent)
            case "index_arrays":
                return f"list({', '.join(map(self._positions, value, self.shape))})"
            case "subscripts":
                return self._subscripts(value)
            case "axis" | "axes":
                return _vector([self._axis(axis) for axis in listed])
            case "shape":
                return _vector(listed[::-1] if self.mirrored else listed)
            case "counts":
                return _vector(listed)
            case "order" if self.mirrored:
                return r_signature.string(
                    "row_major" if value == "column_major" else "column_major"
                )
            case "dtype" | "order" | "device" | "choice":
                return r_signature.string(value)
            case "array" | "operand" if isinstance(value, list) or argument.type == "array":
                return f"as_longaxis({self._array(value, self.mirrored)})"
        return _number(value)

    def statements(self) -> tuple[list[str], str]:
        """The lines that make the arrays, and the call."""
        lines, passed = [], []
        for argument in self.operator.arguments:
            if argument.name not in self.given:
                continue
            label, value = r_signature.name(argument.name), self._value(argument)
            if value.startswith("as_longaxis"):
                lines.append(f"{label} <- {value}")
                value = label
            passed.append(f"{label} = {value}" if argument.default else value)
        return lines, f"lx_{self.operator.name}({', '.join(passed)})"

    def expected(self, name: str) -> str:
        nested = self.operator.gives[name]
        types = {
            each.name: r_signature.result_type(self.operator, each)
            for each in self.operator.results
        }
        if types.get(name) == "arrays":
            return f"list({', '.join(self._array(each, self.mirrored) for each in nested)})"
        if types.get(name) in ("indices", "coordinates"):
            nested = _mapped(nested, lambda index: index + 1)
        if types.get(name) == "coordinates" and len(literal(nested).shape) == 2:
            return self._array(nested[::-1], mirrored=False)
        return self._array(nested, self.mirrored)


def help_lines(operator: Operator) -> list[str]:
    lines, call = Example(operator).statements()
    changed = [] if operator.results else map(r_signature.name, operator.gives)
    return [*lines, call, *changed]


def _test(operator: Operator) -> str:
    example = Example(operator)
    lines, call = example.statements()
    lines.append(f".result <- {call}")
    for name in operator.gives:
        found = r_signature.name(name)
        if operator.results:
            found = ".result" if len(operator.results) == 1 else f".result${found}"
        lines.append(f"expect_example({found}, {example.expected(name)})")
    body = "".join(f"  {line}\n" for line in lines)
    return f'test_that("lx_{operator.name} gives the result of its example", {{\n{body}}})\n'


def emit_tests(operators: list[Operator]) -> str:
    return "\n".join([f"# {NOTICE}\n", *(_test(each) for each in operators if each.example)])
