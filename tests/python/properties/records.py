"""One record for each operator: how to make its arguments, and what it must give."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import makers
import numpy as np
import oracles_axis as along
import oracles_moving as moving
import philox
from dtypes import ALL, FLOATS, INTEGERS


class Record(NamedTuple):
    make: Callable
    oracle: Callable
    dtypes: list = ALL
    writes_x: bool = False  # the oracle gives x as it must be after the call


RECORDS = {
    "empty": Record(makers.creation, moving.empty),
    "zeros": Record(makers.creation, partial(moving.full, fill_value=0)),
    "ones": Record(makers.creation, partial(moving.full, fill_value=1)),
    "full": Record(makers.full, moving.full),
    "arange": Record(makers.arange, moving.arange, INTEGERS + FLOATS),
    "uniform": Record(makers.uniform, philox.uniform, FLOATS),
    "normal": Record(makers.normal, philox.normal, FLOATS),
    "randint": Record(makers.randint, philox.randint, INTEGERS),
    "add": Record(makers.binary, partial(moving.arithmetic, np.add)),
    "subtract": Record(makers.binary, partial(moving.arithmetic, np.subtract)),
    "multiply": Record(makers.binary, partial(moving.arithmetic, np.multiply)),
    "divide": Record(makers.binary, partial(moving.arithmetic, np.divide)),
    "equal": Record(makers.binary, partial(moving.comparison, np.equal)),
    "not_equal": Record(makers.binary, partial(moving.comparison, np.not_equal)),
    "less": Record(makers.binary, partial(moving.comparison, np.less)),
    "less_equal": Record(makers.binary, partial(moving.comparison, np.less_equal)),
    "greater": Record(makers.binary, partial(moving.comparison, np.greater)),
    "greater_equal": Record(makers.binary, partial(moving.comparison, np.greater_equal)),
    "where": Record(makers.where, moving.where),
    "slice": Record(makers.subscripts, moving.slice_of),
    "assign": Record(makers.assign, moving.assign, writes_x=True),
    "take": Record(makers.take, moving.take),
    "scatter_add": Record(makers.scatter_add, moving.scatter_add, writes_x=True),
    "mask_select": Record(makers.mask_select, moving.mask_select),
    "mask_assign": Record(makers.mask_assign, moving.mask_assign, writes_x=True),
    "nonzero": Record(makers.nonzero, moving.nonzero),
    "reshape": Record(makers.reshape, moving.reshape),
    "transpose": Record(makers.transpose, lambda x, axes: np.transpose(x, axes)),
    "broadcast_to": Record(makers.broadcast_to, lambda x, shape: np.broadcast_to(x, shape)),
    "copy": Record(makers.copy, lambda x, order="C": x),
    "to_device": Record(makers.to_device, lambda x, device: x),
    "astype": Record(makers.astype, moving.astype),
    "concat": Record(makers.concat, moving.concat),
    "insert": Record(makers.insert, moving.insert),
    "delete": Record(makers.delete, moving.delete),
    "sum": Record(makers.sum_of, along.sum_of),
    "mean": Record(makers.mean, along.mean),
    "min": Record(makers.reduction, partial(along.extreme_value, False)),
    "max": Record(makers.reduction, partial(along.extreme_value, True)),
    "argmin": Record(makers.reduction, partial(along.extreme_index, False)),
    "argmax": Record(makers.reduction, partial(along.extreme_index, True)),
    "all": Record(makers.reduction, partial(along.truth, np.all)),
    "any": Record(makers.reduction, partial(along.truth, np.any)),
    "cumsum": Record(makers.cumsum, along.cumsum),
    "topk": Record(makers.topk, along.topk),
    "topk_mask": Record(makers.topk, along.topk_mask),
    "sort": Record(makers.sort, along.sort),
    "argsort": Record(makers.sort, along.argsort),
}
