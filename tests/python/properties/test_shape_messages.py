"""A refused shape comes with the cause."""

import longaxis as lx
import pytest
from expectations import refused

X = lx.zeros((1005,))


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("reshape", (X, (-1, 100)), "100 does not divide 1005"),
        ("reshape", (X, (4, -1, 25)), "100 does not divide 1005"),
        ("reshape", (X, (10, 100)), "has 1005 elements, not 1000"),
        ("reshape", (lx.zeros((0,)), (0, -1)), "-1 has no one value beside an extent of 0"),
        ("split", (X, 100), "100 does not divide 1005"),
        ("add", (lx.zeros((7, 3)), X), "the extents 3 and 1005 differ, and neither is 1"),
        ("broadcast_to", (X, (1005, 2)), "an extent of 1005 cannot stretch to 2"),
        ("broadcast_to", (lx.zeros((1, 3)), (3,)), "it has more axes"),
    ],
)
def test_the_cause_is_named(name, arguments, cause):
    with refused(lx.Status.INVALID_ARGUMENT, name, cause):
        getattr(lx, name)(*arguments)
