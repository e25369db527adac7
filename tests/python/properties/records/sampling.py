import math

import makers
import numpy as np
import oracles_moving as moving
import philox
from dtypes import ALL, INT64, convert, numeric
from record import Record


def _seeding(draw):
    return {"seed": draw.randrange(-(2**63), 2**64), "offset": draw.choice([0, 3, 2**33 - 6])}


def _permutation(draw, shape, dtype):
    return {"n": math.prod(shape)} | _seeding(draw)


def _shuffle(draw, shape, dtype):
    return {"x": draw.array(shape, dtype), "axis": draw.axis(len(shape))} | _seeding(draw)


def _choice(draw, shape, dtype):
    arguments = _shuffle(draw, shape, dtype) | {"replace": draw.chance()}
    available = extent = makers._extent(shape, arguments["axis"])
    if extent and draw.chance():
        weights = draw.numpy.uniform(1, 100, extent) * (draw.numpy.random(extent) < 0.7)
        weights[draw.randrange(extent)] = 1
        arguments["weights"] = convert(weights, draw.choice(ALL))
        available = np.count_nonzero(numeric(arguments["weights"]))
    most = 2 * available + 9 if available and arguments["replace"] else available
    shapes = [(), (0,), (1,), (2, 3), (most // 3,), (most,), (2, most // 2)]
    rank = makers.MAX_RANK + 1 - len(shape)
    fitting = [each for each in shapes if math.prod(each) <= most and len(each) <= rank]
    return arguments | {"shape": draw.choice(fitting)}


def _shuffled(x, axis=0, **seeding):
    return moving.take(x, philox.permutation(makers._extent(x.shape, axis), **seeding), axis)


def _chosen(x, shape, axis=0, **options):
    return moving.take(x, philox.sample(makers._extent(x.shape, axis), shape, **options), axis)


RECORDS = {
    "permutation": Record(_permutation, philox.permutation, [INT64]),
    "shuffle": Record(_shuffle, _shuffled),
    "choice": Record(_choice, _chosen, constants=("weights",)),
}
