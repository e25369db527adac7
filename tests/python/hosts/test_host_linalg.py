"""A decomposition never hangs or ends its host, and leaves the host's own BLAS alone."""

import ctypes.util
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import longaxis as lx
import pytest

Host = Callable[..., str]

# min(i, j) + 1 is the product of a triangle of ones and its transpose.
DECOMPOSITION = """
def is_right(order):
    steps = lx.arange(1.0, order + 1)
    x = lx.minimum(steps, steps[:, None])
    values, vectors = lx.eigh(x)
    errors = [lx.cholesky(x) - lx.tril(lx.ones(x.shape)), vectors * values @ vectors.mT - x]
    errors += [lx.inv(x) @ x - lx.eye(order), lx.svdvals(x) - lx.flip(values)]
    return all(float(lx.max(lx.abs(error))) < 1e-8 for error in errors)
"""
DECOMPOSITIONS = DECOMPOSITION + "assert all(is_right(order) for order in (4, 5, 70, 400))\n"


def library_path() -> Path:
    return Path(re.findall(r"/.*/liblongaxis\.so.*", Path("/proc/self/maps").read_text())[0])


def capped(mebibytes: int) -> str:
    return f"""
uncapped = resource.getrlimit(resource.RLIMIT_AS)
cap = (status("VmSize") << 10) + ({mebibytes} << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, uncapped[1]))
"""


def test_address_space_for_one_thread_is_enough(host: Host) -> None:
    variables = {"LONGAXIS_NUM_THREADS": "2", "MALLOC_ARENA_MAX": "1"}
    assert host(capped(200) + DECOMPOSITIONS, **variables) == ""


def test_with_less_the_call_is_refused_and_a_later_one_works(host: Host) -> None:
    attempt = """
try:
    lx.inv(lx.eye(64))
except lx.Error as error:
    print(error.status.name, error)
resource.setrlimit(resource.RLIMIT_AS, uncapped)
"""
    printed = host(capped(40) + attempt + DECOMPOSITIONS)
    assert printed.startswith("OUT_OF_MEMORY") and "address space" in printed


def test_where_no_thread_can_be_started(host: Host, compiled: Callable[[str], str]) -> None:
    refusal = compiled("#include <errno.h>\nint pthread_create(void) { return EAGAIN; }")
    assert host(DECOMPOSITIONS + "print(status('Threads'))", LD_PRELOAD=refusal) == "1\n"


def test_under_another_allocator(host: Host) -> None:
    jemalloc = ctypes.util.find_library("jemalloc")
    assert jemalloc, "this test needs jemalloc (libjemalloc2)"
    assert host(DECOMPOSITIONS, LD_PRELOAD=jemalloc) == ""


def test_the_host_s_blas_and_its_variables_are_not_used(
    host: Host, compiled: Callable[[str], str]
) -> None:
    names = ["dgemm_", "dpotrf_", "dsyevd_", "lsame_", "xerbla_", "blas_memory_alloc"]
    traps = compiled("".join(f"void {name}(void) {{ __builtin_trap(); }}\n" for name in names))
    variables = {"OPENBLAS_CORETYPE": "Atom", "OPENBLAS_VERBOSE": "2", "OPENBLAS_NUM_THREADS": "9"}
    program = DECOMPOSITIONS + "print(status('Threads'), open('/proc/self/maps').read())"
    threads, loaded = host(program, LD_PRELOAD=traps, LONGAXIS_NUM_THREADS="1", **variables).split(
        maxsplit=1
    )
    assert threads == "1" and "openblas" not in loaded and "gfortran" not in loaded


def test_the_plug_in_exports_only_its_entry() -> None:
    plugin = library_path().with_name("liblongaxis_lapack.so")
    listing = ["nm", "--dynamic", "--defined-only", "--just-symbols", plugin]
    assert subprocess.check_output(listing, text=True).split() == ["lx_lapack_plugin"]


@pytest.mark.parametrize("target", dict.fromkeys(["baseline", "avx2", lx.simd_target()]))
def test_each_simd_target_has_kernels(host: Host, target: str) -> None:
    if target == "avx2" and not lx.simd_target().startswith("avx"):
        pytest.skip("this machine has no AVX2")
    assert host(DECOMPOSITIONS, LONGAXIS_SIMD=target) == ""


def test_more_callers_than_openblas_has_buffers_for_may_all_be_the_first(host: Host) -> None:
    program = """
together, verdicts = threading.Barrier(150), []

def decompose():
    together.wait()
    verdicts.append(is_right(70))

threads = [threading.Thread(target=decompose) for _ in range(together.parties)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(sum(verdicts))
"""
    assert host(DECOMPOSITION + program) == "150\n"


def test_a_child_forked_during_a_decomposition_can_decompose(host: Host) -> None:
    program = """
import warnings
warnings.simplefilter("ignore", DeprecationWarning)
stop = threading.Event()

def decompose():
    while not stop.is_set():
        assert is_right(100)

thread = threading.Thread(target=decompose)
thread.start()
for _ in range(8):
    if (child := os.fork()) == 0:
        os._exit(not is_right(100))
    assert os.waitpid(child, 0)[1] == 0
stop.set()
thread.join()
"""
    assert host(DECOMPOSITION + program) == ""


def test_a_progress_callback_may_itself_decompose(host: Host) -> None:
    program = """
verdicts = []
with lx.progress(lambda *_: verdicts.append(is_right(20))):
    assert is_right(700)
assert verdicts and all(verdicts)
"""
    assert host(DECOMPOSITION + program) == ""


def test_a_call_on_one_matrix_is_cancelled_from_within_lapack(host: Host) -> None:
    """Copying the matrix in is no progress, and copying it out comes after all of it."""
    program = """
x = lx.normal((2500, 2500), seed=1)
lx.diagonal(x)[...] = 200.0
before = lx.live_bytes()
for function in (lx.cholesky, lx.det, lx.inv, lx.qr, lx.eigh, lx.svd):
    try:
        with lx.progress(lambda _, fraction: 0.02 < fraction < 0.9):
            function(x)
    except lx.Error as error:
        print(error.status.name, lx.live_bytes() - before)
assert is_right(70)
"""
    assert host(DECOMPOSITION + program, LONGAXIS_NUM_THREADS="1") == "CANCELLED 0\n" * 6


def test_without_the_plug_in_the_error_says_what_to_install(host: Host, tmp_path: Path) -> None:
    shutil.copy(library_path(), tmp_path / "liblongaxis.so.1")
    program = """
assert lx.matrix_power(lx.ones((2, 2)), 3).tolist() == [[4, 4], [4, 4]]
try:
    lx.inv(lx.eye(2))
except lx.Error as error:
    print(error.status.name, error)
"""
    printed = host(program, LD_LIBRARY_PATH=str(tmp_path))
    assert printed.startswith("UNSUPPORTED") and "libopenblas64-serial-dev" in printed
