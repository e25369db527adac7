"""How to make an operator's arguments, and what it must give."""

from collections.abc import Callable
from typing import NamedTuple

from dtypes import ALL


class Record(NamedTuple):
    make: Callable
    oracle: Callable  # gives a tuple for several results, and for a list of them
    dtypes: list = ALL
    writes_x: bool = False  # the oracle gives x as it must be after the call
    exact: bool = True  # false if a device adds floats in another order, or has another libm
