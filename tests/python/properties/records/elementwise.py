from functools import partial

import makers
import numpy as np
import oracles_moving as moving
from record import Record

RECORDS = {
    "add": Record(makers.binary, partial(moving.arithmetic, np.add)),
    "subtract": Record(makers.binary, partial(moving.arithmetic, np.subtract)),
    "multiply": Record(makers.binary, partial(moving.arithmetic, np.multiply)),
    "divide": Record(makers.binary, partial(moving.arithmetic, np.divide), domain=(0.5, 3)),
    "equal": Record(makers.binary, partial(moving.comparison, np.equal)),
    "not_equal": Record(makers.binary, partial(moving.comparison, np.not_equal)),
    "less": Record(makers.binary, partial(moving.comparison, np.less)),
    "less_equal": Record(makers.binary, partial(moving.comparison, np.less_equal)),
    "greater": Record(makers.binary, partial(moving.comparison, np.greater)),
    "greater_equal": Record(makers.binary, partial(moving.comparison, np.greater_equal)),
    "where": Record(makers.where, moving.where, constants=("condition",)),
}
