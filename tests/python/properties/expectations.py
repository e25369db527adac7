"""What an oracle returns. A plain NumPy array asks for exactly its bits."""

import contextlib
import copy

import longaxis as lx
import numpy as np
import pytest
from dtypes import bits, convert, is_float, name_of, numeric
from memory import to_numpy


class Exactly:
    def __init__(self, values):
        self.values = np.asarray(values)
        self.shape, self.dtype = self.values.shape, self.values.dtype

    def accepts(self, found):
        return bits(found) == bits(self.values)

    def reshape(self, shape):
        changed = copy.copy(self)
        arrays = {name: x for name, x in vars(self).items() if isinstance(x, np.ndarray)}
        vars(changed).update({name: x.reshape(shape) for name, x in arrays.items()}, shape=shape)
        return changed


class Computed(Exactly):
    """Exact bits, except that arithmetic and conversion may give any NaN for a NaN."""

    def accepts(self, found):
        if not is_float(self.dtype):
            return super().accepts(found)
        return super().accepts(found) | (np.isnan(numeric(found)) & np.isnan(numeric(self.values)))


class Rounded(Exactly):
    """A float64 value that is within an error bound, rounded once to a dtype."""

    def __init__(self, values, error, dtype):
        super().__init__(convert(values, dtype))
        error = np.where(np.isfinite(values), error, 0.0)
        self.low, self.high = (numeric(convert(values + e, dtype)) for e in (-error, error))

    def accepts(self, found):
        found = numeric(found)
        return (self.low <= found) & (found <= self.high) | (np.isnan(found) & np.isnan(self.low))


class Unspecified(Exactly):
    def accepts(self, found):
        return np.True_


def assert_matches(found, expected):
    found = to_numpy(found) if isinstance(found, lx.Array) else found
    expected = expected if isinstance(expected, Exactly) else Exactly(expected)
    assert name_of(found.dtype) == name_of(expected.dtype), (
        f"the dtype is {name_of(found.dtype)}, not {name_of(expected.dtype)}"
    )
    assert found.shape == expected.shape, f"the shape is {found.shape}, not {expected.shape}"
    right = expected.accepts(found)
    if not right.all():
        wrong = np.flatnonzero(~right)
        got, wanted = (x.reshape(-1)[wrong[:4]] for x in (found, expected.values))
        raise AssertionError(
            f"{wrong.size} of {found.size} elements differ, first at flat {wrong[:4]}: "
            f"{numeric(got)} (bits {bits(got)}), not {numeric(wanted)} (bits {bits(wanted)})"
        )


@contextlib.contextmanager
def refused(status, *named):
    """The block must fail with this status, and with a message that holds each of `named`."""
    with pytest.raises(lx.Error) as caught:
        yield
    message = str(caught.value)
    assert caught.value.status == status, f"{caught.value.status.name}: {message}"
    for each in named:
        assert str(each) in message, f"{str(each)!r} is not in {message!r}"
