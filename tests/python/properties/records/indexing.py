import makers
import oracles_moving as moving
from record import Record

RECORDS = {
    "slice": Record(makers.subscripts, moving.slice_of),
    "assign": Record(makers.assign, moving.assign, writes_x=True),
    "take": Record(makers.take, moving.take),
    "scatter_add": Record(makers.scatter_add, moving.scatter_add, writes_x=True),
    "mask_select": Record(makers.mask_select, moving.mask_select),
    "mask_assign": Record(makers.mask_assign, moving.mask_assign, writes_x=True),
    "nonzero": Record(makers.nonzero, moving.nonzero),
}
