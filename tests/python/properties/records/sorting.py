import makers
import oracles_axis as along
from record import Record

RECORDS = {
    "topk": Record(makers.topk, along.topk),
    "topk_mask": Record(makers.topk, along.topk_mask),
    "sort": Record(makers.sort, along.sort),
    "argsort": Record(makers.sort, along.argsort),
}
