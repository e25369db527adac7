"""The real functions in long double, and the error bounds that docs/arithmetic.md states."""

import ctypes
import ctypes.util

import numpy as np
from draws import FRACTION_BITS
from dtypes import FLOAT16, FLOAT64, HALVES, convert, numeric
from expectations import Exactly

WIDE = np.longdouble
PI = 4 * np.arctan(WIDE(1))

# In ULP, for the functions that have not the usual bound.
GAMMA_BOUNDS = {"lgamma": 8, "digamma": 16}
CPU_BOUNDS = GAMMA_BOUNDS | {"sigmoid": 3, "sinh": 4, "cosh": 4, "tanh": 4}
CPU_BOUNDS |= dict.fromkeys(["exp", "log", "log2", "log10", "pow"], 1)
CPU_BOUNDS |= dict.fromkeys(["sin", "cos", "asin", "acos", "atan"], 1)


def bound(name, on_cpu):
    return CPU_BOUNDS.get(name, 2) if on_cpu else GAMMA_BOUNDS.get(name, 5)


class _LongDouble(ctypes.c_longdouble):
    """ctypes would round a result of the base class to a Python float."""


def _from_libm(name):
    function = getattr(ctypes.CDLL(ctypes.util.find_library("m")), name)
    function.argtypes, function.restype = [ctypes.c_longdouble], _LongDouble

    def apply(x):
        # By bits, so that the two zeros stay apart.
        keys, places = np.unique(x.astype(FLOAT64).reshape(-1).view(np.int64), return_inverse=True)
        results = b"".join(map(bytes, map(function, keys.view(FLOAT64).tolist())))
        return np.frombuffer(results, WIDE)[places].reshape(x.shape)

    return apply


def _digamma(x):
    """From Binet's series at 40 or more, where five terms exhaust a long double."""
    positive = np.where(x < 0, 1 - x, x)
    far = positive + 40
    series = sum(1 / (d * far ** (2 * k + 2)) for k, d in enumerate([12, -120, 252, -240, 132]))
    value = np.log(far) - 0.5 / far - series - sum(1 / (positive + k) for k in range(40))
    fraction = np.where(x == np.rint(x), np.nan, x - np.rint(x))
    return np.select([x == 0, x < 0], [-1 / x, value - PI / np.tan(PI * fraction)], value)


def _pow(a, b):
    """glibc's powl is wrong for minus infinity to the power -2^63."""
    return np.where(np.isinf(a), np.power(a.astype(FLOAT64), b.astype(FLOAT64)), np.power(a, b))


_lgamma = _from_libm("lgammal")
_SAME_NAME = ["cos", "cosh", "exp", "expm1", "log", "log10", "log1p", "log2"]
_SAME_NAME += ["sin", "sinh", "tan", "tanh"]
OF_ONE = (
    {name: getattr(np, name) for name in _SAME_NAME}
    | {f"a{name}": getattr(np, f"arc{name}") for name in ("cos", "sin", "tan")}
    | {f"a{name}h": getattr(np, f"arc{name}h") for name in ("cos", "sin", "tan")}
    | {"erf": _from_libm("erfl"), "lgamma": _lgamma, "digamma": _digamma}
    | {"sigmoid": lambda x: 1 / (1 + np.exp(-x))}
)
OF_TWO = {"atan2": np.arctan2, "hypot": np.hypot, "logaddexp": np.logaddexp, "pow": _pow}
EXACT = OF_ONE | OF_TWO


def _terms(name, x, on_cpu):
    """Where a result is a difference, an ULP is at least that of the terms that cancel."""
    if name == "logaddexp":
        return 1
    if name == "digamma":
        return np.fmax(2, np.log(abs(x) + 1))
    if name == "lgamma" and not on_cpu:
        return np.where((x < -2) & (x > -24), 64, 0)
    return 0


def widened(x):
    """A signalling NaN comes out quiet."""
    return np.asarray(numeric(x).astype(FLOAT64) * 1.0, WIDE)


class WithinBound(Exactly):
    """A function of operands that have one float dtype. Zeros and NaNs must be exact."""

    def __init__(self, name, *operands, on_cpu=False):
        dtype, operands = operands[0].dtype, [widened(x) for x in operands]
        self.exact = np.asarray(EXACT[name](*operands))
        super().__init__(convert(self.exact.astype(FLOAT64), dtype))
        self.terms = _terms(name, operands[0], on_cpu)
        self.bound = 0.51 if dtype in HALVES else bound(name, on_cpu)

    def errors(self, found):
        """In ULP, with infinity as the number after the largest."""
        top = 16 if self.dtype == FLOAT16 else 1024 if self.dtype == FLOAT64 else 128
        beyond = np.ldexp(WIDE(1), top)
        found, exact = (np.clip(x, -beyond, beyond) for x in (widened(found), self.exact))
        smallest_normal = 4 / beyond
        size = np.clip(np.fmax(abs(exact), self.terms), smallest_normal, beyond / 2)
        exponent = np.frexp(size)[1] - 1
        return abs(found - exact) / np.ldexp(WIDE(1), exponent - FRACTION_BITS[self.dtype])

    def accepts(self, found):
        values = widened(found)
        same = (values == self.exact) & (np.signbit(values) == np.signbit(self.exact))
        special = ((self.exact == 0) & (self.terms == 0)) | np.isinf(self.exact)
        close = np.where(special, same, self.errors(found) <= self.bound)
        return np.where(np.isnan(self.exact), np.isnan(values), close)
