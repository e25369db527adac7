import numpy as np
import pytest
from running import answer, npy, refusal, run


def test_says_how_many_differ_the_first_and_the_largest():
    a, b = npy([[1, 2, np.nan], [4, 5, 6]]), npy([[1, 2.5, 3], [4, 9, 6]], "b.npy")
    assert answer("diff", a, b, status=1) == {
        "same": False,
        "elements": 6,
        "different": 3,
        "first_position": [0, 1],
        "first_a": 2,
        "first_b": 2.5,
        "largest": 4,
        "largest_position": [1, 1],
        "largest_a": 5,
        "largest_b": 9,
    }
    assert answer("diff", a, b, "--slice", ":,0") == {"same": True}


@pytest.mark.parametrize(
    ("a", "b", "options", "agree"),
    [
        (np.int8(3), np.float32(3), [], True),
        (-0.0, 0.0, [], True),
        (np.nan, np.nan, [], True),
        (np.nan, 1, ["--atol", "1e300"], False),
        (np.inf, np.inf, ["--rtol", 1], True),
        (1, np.inf, ["--rtol", 1], False),
        (2**53 + 1, 2.0**53, [], False),
        (2**53 + 1, 2.0**53, ["--atol", 0.5], False),
        (2**63 - 1, 2.0**63, ["--atol", 0.5], False),
        (2.0**53 + 2, 2**53 + 1, ["--atol", 1], True),
        (3, 2.25, ["--atol", 0.7], False),
        (2**62, 2**62 + 2, ["--atol", 1], False),
        (2**62, 2**62 + 2, ["--atol", 2], True),
        (np.int64(-1), np.uint64(2**64 - 1), ["--atol", 9], False),
        (np.int8(-128), np.int8(127), ["--atol", 254], False),
        (110, 100, ["--rtol", 0.05, "--atol", 5], True),
        (111, 100, ["--rtol", 0.05, "--atol", 5.9], False),
    ],
)
def test_compares_values_exactly_or_within_a_tolerance(a, b, options, agree):
    found = answer("diff", npy([a]), npy([b], "b.npy"), *options, status=0 if agree else 1)
    assert found["same"] == agree


def test_values_that_differ_look_different():
    found = answer("diff", npy(np.float32([0.1])), npy([0.1], "b.npy"), status=1)
    assert [float(found["first_a"]), float(found["first_b"])] == [float(np.float32(0.1)), 0.1]


def test_missing_equals_missing_whatever_marks_it():
    coded = npy(np.int8([1, -1]), missing=-1)
    assert run("diff", coded, npy([1, np.nan], "b.npy")) == ""
    assert answer("diff", coded, npy(np.int8([1, -1]), "b.npy"), status=1)["first_a"] is None


def test_other_shapes_differ_and_trouble_is_another_status():
    np.savez("x.npz", a=np.ones((2, 1)), b=np.ones(2))
    printed = run("diff", "x.npz", "x.npz", "--member-a", "a", "--member-b", "b", status=1)
    assert printed == "shape_a  (2, 1)\nshape_b  (2)\n"
    assert "absent.npy" in refusal("diff", "x.npz", "absent.npy", "-m", "a")
