"""grad needs tracked arrays, so test_gradients.py and test_tape.py stand for its record."""

import makers
from dtypes import FLOATS
from record import Record

RECORDS = {
    "track": Record(makers.unary, lambda x: x, FLOATS),
    "detach": Record(makers.unary, lambda x: x),
}
