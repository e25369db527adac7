import makers
import philox
from dtypes import FLOATS, INTEGERS
from record import Record

RECORDS = {
    "uniform": Record(makers.uniform, philox.uniform, FLOATS),
    "normal": Record(makers.normal, philox.normal, FLOATS, exact=False),
    "randint": Record(makers.randint, philox.randint, INTEGERS),
}
