import makers
import philox
from dtypes import FLOATS, INTEGERS, convert
from record import Record


def _with(**options):
    """A maker that picks one of the values listed for each parameter."""

    def make(draw, shape, dtype):
        chosen = {key: draw.choice(values) for key, values in options.items()}
        return makers._random(draw, shape, dtype) | chosen

    return make


def _bernoulli(draw, shape, dtype):
    arguments = _with(p=[0, 1, 0.5, 0.03, 0.9])(draw, shape, dtype)
    if draw.chance():
        chances = draw.numpy.uniform(-0.1, 1.1, draw.broadcastable(shape))
        arguments["p"] = convert(chances.clip(0, 1), draw.choice([*FLOATS, dtype]))
    return arguments


SCALES = [1, 0.3, 250]
RECORDS = {
    "uniform": Record(makers.uniform, philox.uniform, FLOATS),
    "normal": Record(makers.normal, philox.normal, FLOATS, exact=False),
    "randint": Record(makers.randint, philox.randint, INTEGERS),
    "bernoulli": Record(_bernoulli, philox.bernoulli),
    "exponential": Record(_with(scale=SCALES), philox.exponential, FLOATS, exact=False),
    "random_gamma": Record(
        _with(concentration=[0.01, 0.5, 1, 2.5, 1e4], scale=SCALES),
        philox.gamma,
        FLOATS,
        exact=False,
    ),
    "poisson": Record(
        _with(rate=[0, 0.1, 3, 15.9, 16, 140.5, 1e5]), philox.poisson, INTEGERS + FLOATS
    ),
}
