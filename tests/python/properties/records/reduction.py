from functools import partial

import makers
import numpy as np
import oracles_axis as along
from record import Record

RECORDS = {
    "sum": Record(makers.sum_of, along.sum_of, exact=False),
    "mean": Record(makers.mean, along.mean, exact=False),
    "min": Record(makers.reduction, partial(along.extreme_value, False)),
    "max": Record(makers.reduction, partial(along.extreme_value, True)),
    "argmin": Record(makers.reduction, partial(along.extreme_index, False)),
    "argmax": Record(makers.reduction, partial(along.extreme_index, True)),
    "all": Record(makers.reduction, partial(along.truth, np.all)),
    "any": Record(makers.reduction, partial(along.truth, np.any)),
}
