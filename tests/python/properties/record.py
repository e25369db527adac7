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
    # For finite differences, where the operator has a gradient:
    domain: tuple = (-2.0, 2.0)  # where float arguments are drawn from
    constants: tuple = ()  # float arguments that have no gradient, and stay as `make` gave them
    conditioned: Callable | None = None  # changes an argument, by name, once it has been drawn
    make_smooth: Callable | None = None  # takes the place of `make`
