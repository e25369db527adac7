"""A matrix product asks no more of its host than any other operator does."""

import ctypes.util

import pytest

PRODUCT = """
def is_right(size):
    a = lx.reshape(lx.arange(size * size, dtype=lx.float64), (size, size))
    last_row = sum(range(size * size - size, size * size))
    return lx.matmul(a, lx.ones((size, size)))[-1].tolist() == [last_row] * size
"""
PRODUCTS = PRODUCT + "assert all(is_right(size) for size in (4, 5, 64, 70, 600))\n"


@pytest.mark.parametrize("mebibytes", [40, 200])
def test_with_little_address_space(host, mebibytes):
    cap = f"""
resource.setrlimit(resource.RLIMIT_AS, ((status("VmSize") << 10) + ({mebibytes} << 20),) * 2)
"""
    assert host(cap + PRODUCTS, LONGAXIS_NUM_THREADS="2") == ""


def test_where_no_thread_can_be_started(host, compiled):
    refusal = compiled("#include <errno.h>\nint pthread_create(void) { return EAGAIN; }")
    assert host(PRODUCTS + "print(status('Threads'))", LD_PRELOAD=refusal) == "1\n"


def test_under_another_allocator(host):
    jemalloc = ctypes.util.find_library("jemalloc")
    assert jemalloc, "this test needs jemalloc (libjemalloc2)"
    assert host(PRODUCTS, LD_PRELOAD=jemalloc) == ""


def test_no_blas_or_openmp_runtime_is_needed_or_loaded(host):
    loaded = host(PRODUCTS + "print(open('/proc/self/maps').read())")
    assert "blas" not in loaded and "gomp" not in loaded


def test_a_child_forked_while_other_threads_multiply_can_multiply(host):
    program = """
import warnings
warnings.simplefilter("ignore", DeprecationWarning)
a, stop = lx.ones((130, 130)), threading.Event()

def multiply():
    while not stop.is_set():
        assert lx.matmul(a, a).tobytes() == lx.full(a.shape, 130.0).tobytes()

threads = [threading.Thread(target=multiply, daemon=True) for _ in range(2)]
for thread in threads:
    thread.start()
for _ in range(8):
    if (child := os.fork()) == 0:
        os._exit(not is_right(300))
    assert os.waitpid(child, 0)[1] == 0
stop.set()
for thread in threads:
    thread.join()
"""
    assert host(PRODUCT + program) == ""
