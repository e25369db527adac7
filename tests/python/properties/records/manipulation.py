import makers
import numpy as np
import oracles_moving as moving
from record import Record

RECORDS = {
    "reshape": Record(makers.reshape, moving.reshape),
    "transpose": Record(makers.transpose, lambda x, axes: np.transpose(x, axes)),
    "broadcast_to": Record(makers.broadcast_to, lambda x, shape: np.broadcast_to(x, shape)),
    "copy": Record(makers.copy, lambda x, order="C": x),
    "astype": Record(makers.astype, moving.astype),
    "to_device": Record(makers.to_device, lambda x, device: x),
    "evaluate": Record(makers.unary, lambda x: x),
    "lazy": Record(makers.unary, lambda x: x),
    "concat": Record(makers.concat, moving.concat),
}
