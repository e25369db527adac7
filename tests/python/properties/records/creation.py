from functools import partial

import makers
import oracles_moving as moving
from dtypes import FLOATS, INTEGERS
from record import Record

RECORDS = {
    "empty": Record(makers.creation, moving.empty),
    "zeros": Record(makers.creation, partial(moving.full, fill_value=0)),
    "ones": Record(makers.creation, partial(moving.full, fill_value=1)),
    "full": Record(makers.full, moving.full),
    "arange": Record(makers.arange, moving.arange, INTEGERS + FLOATS),
}
