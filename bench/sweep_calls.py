"""The calls of the sweep: each is Python that means the same to longaxis and to NumPy."""

from pathlib import Path

from generator.table import Operator, read_table

_AXES = ("axis=0", "axis=-1")


def _along_axes(*starts: str) -> list[str]:
    return [f"{start}, {axis}" for start in starts for axis in _AXES]


# The arguments of operators whose signature does not tell what to pass.
ARGUMENTS = {
    "acosh": ["above_one"],
    "arange": ["size, dtype=dtype"],
    "assign": ["target, ..., x", "target, ..., 1", "target, ..., row"],
    "astype": [f"x, {dtype}" for dtype in ("float32", "float64", "int32", "int8")],
    "bernoulli": ["shape, 0.3"],
    "bincount": ["ravel(small)", "ravel(x)"],
    "bitwise_left_shift": ["x, small", "x, 3"],
    "bitwise_right_shift": ["x, small", "x, 3"],
    "cholesky": ["definite"],
    "choice": ["x, shape[0]", "x, shape[0] // 2, replace=False"],
    "clip": ["x, 0, 1", "x, y, small"],
    "concat": _along_axes("[x, y]"),
    "corrcoef": ["x[..., :256]"],
    "cov": ["x[..., :256]"],
    "cross": ["x[..., :3], y[..., :3]"],
    "delete": ["x, positions", "x, rows, axis=0", "x, columns, axis=-1", "x, 0, axis=-1"],
    "eigh": ["definite"],
    "eigvalsh": ["definite"],
    "eye": ["shape[0], shape[1], dtype=dtype"],
    "full": ["shape, 1, dtype=dtype"],
    "full_like": ["x, 1"],
    "histogram": ["x", "x, 1000", "x, ordered[::size // 100]"],
    "index_add": ["target, list(coordinates), 1"],
    "index_assign": ["target, list(coordinates), 1"],
    "index_select": ["x, list(coordinates)"],
    "insert": ["x, positions, 1", "x, rows, 1, axis=0", "x, columns, 1, axis=-1"],
    "isin": ["x, few", "x, few[:4]", "few, x"],
    "linspace": ["0, 1, size, dtype=dtype"],
    "lstsq": ["x, column"],
    "mask_assign": ["target, mask, 1"],
    "mask_select": ["x, mask"],
    "matmul": ["x, row", "x, thin", "ravel(column), x"],
    "matrix_power": ["x, 3"],
    "nonzero": ["x", "zero"],
    "one_hot": ["keys[:100_000], 100"],
    "outer": ["few, few"],
    "pad": ["x, 1", "x, 1, mode='edge'"],
    "permutation": ["size"],
    "poisson": ["shape, 3", "shape, 100"],
    "pow": ["x, small", *(f"x, {power}" for power in (2, 3, -1, 0.5)), "2, small"],
    "quantile": ["x, 0.3", "x, fractions", *_along_axes("x, 0.3")],
    "randint": ["shape, 0, 2, dtype=dtype", "shape, 0, 100, dtype=dtype"],
    "random_gamma": ["shape, 2.5, dtype=dtype"],
    "ravel_multi_index": ["coordinates, shape"],
    "reduce_by": ["x, keys, 'sum'", "x, keys, 'max'"],
    "reduce_segments": ["x, offsets, 'sum'", "x, offsets, 'max'"],
    "repeat": ["x, 2", "few, counts", "few, 4000", *_along_axes("x, 2")],
    "roll": ["x, 1", *_along_axes("x, 1")],
    "rolling": _along_axes("x, 3, 'mean'", "x, 3, 'max'"),
    "run_lengths": ["ravel(small)"],
    "scatter": ["target, positions, 1", "target, rows, 1, axis=0", "target, columns, 1, axis=-1"],
    "scatter_add": ["target, rows, 1, axis=0", "target, columns, 1, axis=-1"],
    "scatter_add_along_axis": ["target, along, x"],
    "scatter_along_axis": ["target, along, x"],
    "searchsorted": ["few_ordered, x", "ordered, few", "ordered, few[0], sorter=order"],
    "solve": ["x, y"],
    "stack": _along_axes("[x, y]"),
    "svd": ["x, full_matrices=False"],
    "take": ["x, positions", "x, rows, axis=0", "x, columns, axis=-1"],
    "take_along_axis": ["x, along, axis=-1"],
    "tensordot": ["x, thin, axes=1"],
    "tile": ["x, 2", "x, (2, 1)", "few[:3], size // 3"],
    "topk": _along_axes("x, 1", "x, 3"),
    "topk_mask": _along_axes("x, 3"),
    "unravel_index": ["positions, shape"],
    "vecdot": _along_axes("x, y"),
    "where": ["mask, x, y", "mask, x, 1"],
}

# Data on which NumPy has a short cut, or cannot take one.
MORE_ARGUMENTS = {
    "all": ["zero"],
    "any": ["zero"],
    "argmax": ["constant"],
    "argsort": ["rising", "constant"],
    "remainder": ["1e30, x"],
    "sort": ["rising", "constant"],
    "unique_counts": ["small"],
    "unique_values": ["small"],
}

LEFT_OUT = {
    # NumPy has nothing like these.
    *("add_ranges", "digamma", "erf", "lgamma", "nearest", "truncated_svd"),
    *("detach", "evaluate", "grad", "lazy", "to_device", "track"),
    # NumPy gives untouched pages, whose cost falls on their first use.
    *("empty", "empty_like", "zeros"),
    # These give views where they can, and are `copy` elsewhere.
    *("ravel", "reshape"),
}


def _by_signature(operator: Operator) -> list[str]:
    required = [argument.type for argument in operator.arguments if argument.default is None]
    has_axis = any(argument.name == "axis" for argument in operator.arguments)
    if required == ["shape"]:
        return ["shape, dtype=dtype"]
    if required == ["operand", "operand"]:
        return ["x, y", "x, 7", "x, row", "x, column"]
    if required == ["array"]:
        return ["x", *(_along_axes("x") if has_axis else [])]
    raise LookupError(f"the sweep needs arguments for {operator.name}")


def calls_of(operator: Operator) -> list[str]:
    name = operator.name
    usual = ARGUMENTS.get(name) or _by_signature(operator)
    return [f"{name}({arguments})" for arguments in (*usual, *MORE_ARGUMENTS.get(name, []))]


OPERATORS = {
    operator.name: operator
    for operator in read_table(Path(__file__).parents[1]).operators
    if not operator.gives_views and operator.name not in LEFT_OUT
}
