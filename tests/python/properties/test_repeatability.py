"""One layout gives one result, bit for bit, whatever the threads do."""

from concurrent.futures import ThreadPoolExecutor

import longaxis as lx
import pytest
from dtypes import FLOAT64
from harness import random_call
from memory import place
from records import RECORDS


def _results(compute, thread_counts):
    found = set()
    for threads in thread_counts:
        lx.set_threads(threads)
        found.add(compute())
    return found


@pytest.mark.parametrize("name", ["sum", "mean", "cumsum", "var", "vector_norm", "softmax"])
@pytest.mark.parametrize("shape", [(900_001,), (200_003, 3), (3, 200_003), (811, 769)], ids=str)
def test_float_sums_have_the_same_bits_on_any_number_of_threads(draw, name, shape):
    x = place(draw, draw.array(shape, FLOAT64, "smooth"), "row_major").array
    for axis in [None, 0, 1][: 2 * len(shape) - 1]:
        found = _results(lambda axis=axis: getattr(lx, name)(x, axis).tobytes(), [1, 2, 5])
        assert len(found) == 1


def test_a_scan_of_equal_terms_has_the_same_bits_on_every_run():
    x = lx.full((250_000,), 0.01)
    assert len(_results(lambda: lx.cumsum(x).tobytes(), [1, 2, 3, 4, 8] * 3)) == 1


@pytest.mark.parametrize(
    "name",
    [name for name, record in RECORDS.items() if "empty" not in name and not record.writes_x],
)
def test_every_operator_has_the_same_bits_on_any_number_of_threads(draw, name):
    for shape in [(4099,), (701, 3), (17, 130)]:
        call = random_call(draw, name, shape)
        if isinstance(call.expected(), tuple):
            found = _results(lambda call=call: tuple(x.tobytes() for x in call.run()), [1, 2, 4])
            assert len(found) == 1


def test_callers_on_several_threads_get_what_one_caller_gets():
    x = lx.normal((300_000,), seed=1)

    def work(_):
        return lx.sum(x).item(), lx.cumsum(x).item(-1), lx.topk(x, 5)[1].tolist()

    alone = work(0)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [alone] * 8
