"""When results are deferred and stored, as the live bytes tell."""

import contextlib
import ctypes

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from memory import address

SHAPE = (256, 1024)
SIZE = SHAPE[0] * SHAPE[1]
RESULT = 8 * SIZE  # bytes, of float64
VALUES = (np.arange(SIZE) % 251).reshape(SHAPE).astype(np.float64)


@pytest.fixture
def x():
    return lx.copy(lx.from_dlpack(VALUES))


def values_of(x):
    return np.frombuffer(x.tobytes(), x.dtype.name).reshape(x.shape)


class Growth:
    """In results' worth of live bytes, since it was made."""

    def __init__(self):
        self.before = lx.live_bytes()

    def __call__(self):
        return round((lx.live_bytes() - self.before) / RESULT, 1)


@contextlib.contextmanager
def room_for(results):
    limit = lx.memory_limit()
    lx.set_memory_limit(lx.live_bytes() + int(results * RESULT))
    yield
    lx.set_memory_limit(limit)


def test_a_chain_takes_no_memory_until_it_is_evaluated(x):
    growth = Growth()
    y = lx.where(x - 9, lx.astype(lx.clip(x, 0, 99), lx.int64), 0) * 0.5
    assert growth() == 0
    assert lx.evaluate(y).strides == y.strides
    assert growth() == 1
    assert np.array_equal(values_of(y), np.where(VALUES != 9, VALUES.clip(0, 99), 0) * 0.5)


STREAMS = {
    "sum": lambda xp, y: xp.sum(y, axis=0),
    "transposed": lambda xp, y: xp.max(y.T[::-2], axis=0),
    "flattened": lambda xp, y: xp.argmax(xp.reshape(y, (-1,))[5:-7:3]),
    "of a flattened one": lambda xp, y: xp.sum(xp.reshape(y, (-1,))[1:] * 2),
    "product": lambda xp, y: y @ xp.ones((SHAPE[1],)),
    "selection": lambda xp, y: y[y > 1270],
    "rows": lambda xp, y: y[xp.arange(SHAPE[0]) % 100 == 0],
    "take": lambda xp, y: xp.take(y, xp.asarray([3, -1]), axis=0),
    "sorted part": lambda xp, y: xp.sort(y[7]),
    "cumsum of a mask": lambda xp, y: xp.cumsum(y[:32] > 500, axis=1),
}


@pytest.mark.parametrize("name", STREAMS)
def test_an_operator_streams_a_result_that_would_not_fit(x, name):
    row = np.arange(SHAPE[1], dtype=np.float64)
    with room_for(0.9):
        found = STREAMS[name](lx, x + lx.from_dlpack(row))
    assert np.array_equal(values_of(found), STREAMS[name](np, VALUES + row))


def test_printing_stores_nothing(x):
    with room_for(0.5):
        assert str(x * 2) == str(lx.from_dlpack(VALUES * 2))


def test_lack_of_memory_comes_when_the_elements_are_needed(x):
    with room_for(0.5):
        y = x * 2
        with refused(lx.Status.OUT_OF_MEMORY, "evaluate"):
            lx.evaluate(y)
    assert np.array_equal(values_of(lx.evaluate(y)), VALUES * 2)


def test_a_write_stores_a_smaller_result(x):
    narrow, growth = lx.astype((x - 1) * 2, lx.float32), Growth()
    x[0, 0] = 500
    assert growth() == 0.5
    assert np.array_equal(values_of(narrow), (VALUES - 1) * 2)


def test_a_write_hands_larger_results_one_copy(x):
    results, growth = [x * factor for factor in range(5)], Growth()
    x[...] = 0
    assert growth() == 1
    assert [lx.sum(y).item() for y in results] == [VALUES.sum() * factor for factor in range(5)]


def test_a_write_with_no_room_to_settle_changes_nothing(x):
    y = x + 1
    with room_for(0.5), refused(lx.Status.OUT_OF_MEMORY, "assign"):
        x[...] = 0
    assert np.array_equal(values_of(x), VALUES) and np.array_equal(values_of(y), VALUES + 1)


def test_memory_that_others_can_write_is_read_at_once():
    shared = VALUES.copy()
    y = lx.from_dlpack(shared) + 1
    shared[...] = 0
    assert np.array_equal(values_of(y), VALUES + 1)


def test_a_small_shared_operand_is_copied_and_the_result_waits(x):
    row, growth = np.ones(SHAPE[1]), Growth()
    y = x * lx.from_dlpack(row)
    row[...] = 0
    assert growth() == 0
    assert np.array_equal(values_of(y), VALUES)


def test_lazy_lets_results_of_shared_memory_wait():
    promised, growth = lx.lazy(lx.from_dlpack(VALUES)), Growth()
    y = promised[1:] + 1
    assert promised.read_only and growth() == 0
    assert np.array_equal(values_of(y), VALUES[1:] + 1)


def test_results_wait_again_once_an_export_is_given_back(x):
    earlier, exported = x + 1, np.from_dlpack(x)
    during = x + 2
    ctypes.memset(exported.ctypes.data, 0, exported.nbytes)
    del exported
    growth, later = Growth(), x + 3
    assert growth() == 0
    assert [lx.max(y).item() for y in (earlier, during, later)] == [251, 252, 3]


def test_an_address_is_never_given_back(x):
    address(x)
    growth, _result = Growth(), x + 1
    assert growth() == 1


def test_a_costly_result_is_stored_when_it_is_read_again(x):
    y, growth = lx.exp(x / 251), Growth()
    uses = [y * factor for factor in range(3)]
    lx.sum(uses[0])
    assert growth() == 0
    lx.sum(uses[1])
    assert growth() == 1


def test_a_result_that_does_not_fit_is_computed_each_time(x):
    with room_for(0.9):
        y = lx.sqrt(x * x)
        assert {lx.sum(y).item() for _ in range(20)} == {VALUES.sum()}


def test_a_result_that_is_read_element_by_element_is_stored(x):
    y, growth = x * 2, Growth()
    assert [y.item(0, column) for column in range(200)] == list(range(0, 400, 2))
    assert growth() == 1


def test_a_long_iteration_holds_two_results_at_most(x):
    with room_for(2.5):
        y = x
        for _ in range(300):
            y = (y + y) * 0.5
    assert np.array_equal(values_of(y), VALUES)


def test_sums_do_not_keep_their_many_small_terms():
    with room_for(6):
        sums = [sum(lx.full(SIZE // 2, term, lx.float64) for term in range(5)) for _ in range(6)]
    assert [lx.max(each).item() for each in sums] == [10] * 6


def test_masks_do_not_keep_the_arrays_that_were_dropped():
    size = 2**20
    with room_for(4 + 12 * 0.5 + 0.7):
        masks = [lx.full(size, value, lx.float64) > 4 for value in range(12)]
    assert [lx.all(mask).item() for mask in masks] == [value > 4 for value in range(12)]
