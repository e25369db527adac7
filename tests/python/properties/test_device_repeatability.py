"""On a device, one layout gives one result, bit for bit."""

from concurrent.futures import ThreadPoolExecutor

import longaxis as lx
import pytest


@pytest.mark.parametrize("name", ["sum", "mean", "cumsum"])
@pytest.mark.parametrize("shape", [(200_003,), (50_021, 3), (3, 50_021), (311, 369)], ids=str)
def test_float_sums_have_the_same_bits_on_every_run(cuda, name, shape):
    x = lx.normal(shape, seed=1, device=cuda)
    for axis in range(len(shape)):
        assert len({getattr(lx, name)(x, axis).tobytes() for _ in range(3)}) == 1


def test_repeated_indices_add_to_the_same_bits_on_every_run(cuda):
    indices = lx.randint((50_021,), 0, 17, seed=1, device=cuda)
    values = lx.normal(indices.shape, dtype=lx.float32, seed=2, device=cuda)
    targets = [lx.zeros((17,), lx.float32, device=cuda) for _ in range(3)]
    for x in targets:
        lx.scatter_add(x, indices, values)
    assert len({x.tobytes() for x in targets}) == 1


def test_the_shared_stream_runs_on_from_one_device_to_the_next(cuda):
    lx.seed(5)
    parts = [lx.uniform((7,), device=device).tolist() for device in (cuda, None, cuda)]
    assert parts == lx.uniform((3, 7), seed=5).tolist()


def test_callers_on_several_threads_get_what_one_caller_gets(cuda):
    x = lx.normal((30_011,), seed=1, device=cuda)

    def work(_):
        return lx.sum(x).item(), lx.cumsum(x).tobytes(), lx.topk(x, 5)[1].tolist()

    alone = work(0)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [alone] * 8


def test_a_running_sum_of_negative_zeros_keeps_their_sign(cuda):
    x = lx.full(200_000, -0.0, lx.float32, device=cuda)
    assert lx.cumsum(x).tobytes() == x.tobytes()
