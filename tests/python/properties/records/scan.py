import makers
import oracles_axis as along
from record import Record

RECORDS = {
    "cumsum": Record(makers.cumsum, along.cumsum, exact=False),
}
