"""Files of more than 2^32 elements, whose zeros take no room on the disk."""

import math

import pytest
from running import answer, run

SIZE = 2**32 + 9
MARKS = {3: -5, 2**31: 5, SIZE - 4: 7, SIZE - 1: -128}
BUDGET = ["--memory", "0.5G"]


def test_each_command_past_2_to_the_32():
    header = f"{{'descr': '|i1', 'fortran_order': False, 'shape': ({SIZE},)}}"
    header = f"{header} # longaxis.missing: -128\n".encode()
    with open("x.npy", "wb") as file:
        start = file.write(b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header)
        for position, value in MARKS.items():
            file.seek(start + position)
            file.write(value.to_bytes(1, "little", signed=True))

    assert answer("info", "x.npy")["members"][0]["shape"] == [SIZE]
    rows = answer("head", "x.npy", "--slice", "-4::3")["rows"]
    assert rows == [
        {"position": [SIZE - 4], "values": [7]},
        {"position": [SIZE - 1], "values": [None]},
    ]
    run("convert", "x.npy", "x.zarr", *BUDGET)
    assert answer("top", "x.zarr", "-n", 1, *BUDGET)["rows"] == [
        {"position": [SIZE - 4], "value": 7}
    ]

    found, count = answer("stats", "x.npy", *BUDGET), SIZE - 1
    assert float(found.pop("mean")) == pytest.approx(7 / count, rel=1e-12, abs=0)
    assert float(found.pop("std")) == pytest.approx(
        math.sqrt((99 - 49 / count) / (count - 1)), rel=1e-12, abs=0
    )
    assert found == {
        "count": count,
        "missing": 1,
        "min": -5,
        "q1": 0,
        "median": 0,
        "q3": 0,
        "max": 7,
    }
    bins = answer("hist", "x.zarr", "--low", -1, "--high", 1, *BUDGET)["bins"]
    assert [each["count"] for each in bins] == [0, SIZE - 4, 0]

    with open("x.npy", "r+b") as file:
        file.seek(start + SIZE - 2)
        file.write(b"\1")
    found = answer("diff", "x.npy", "x.zarr", *BUDGET, status=1)
    assert (found["different"], found["largest_position"]) == (1, [SIZE - 2])
