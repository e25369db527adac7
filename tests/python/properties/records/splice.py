import makers
import oracles_moving as moving
from record import Record

RECORDS = {
    "insert": Record(makers.insert, moving.insert),
    "delete": Record(makers.delete, moving.delete),
}
