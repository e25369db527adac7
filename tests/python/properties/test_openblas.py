"""OpenBLAS in other people's processes. Each case has a process of its own."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

PRELUDE = """
import ctypes, os, threading
import longaxis as lx

def is_right(size=70):
    a = lx.reshape(lx.arange(size * size, dtype=lx.float64), (size, size))
    last_row = sum(range(size * size - size, size * size))
    return lx.matmul(a, lx.ones((size, size)))[-1].tolist() == [last_row] * size
"""


def _run(script, **variables):
    command = [sys.executable, "-B", "-c", PRELUDE + script]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout + done.stderr) == (0, b"")


def test_without_openblas_only_large_products_are_refused(tmp_path):
    (tmp_path / "libopenblas64.so.0").write_text("not a library")
    script = """
assert is_right(4)
out = lx.full((70, 70), 7.0)
try:
    lx.matmul(lx.ones((70, 70)), lx.ones((70, 70)), out=out)
except lx.Error as error:
    assert error.status == lx.Status.UNSUPPORTED and "libopenblas64" in str(error)
assert out.tolist() == [[7] * 70] * 70
"""
    _run(script, LD_LIBRARY_PATH=f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}")


@pytest.mark.skipif(
    hasattr(ctypes.CDLL(None), "__sanitizer_set_report_path"), reason="no deep binding"
)
def test_the_names_of_the_hosts_own_blas_are_not_used(tmp_path):
    source, library = tmp_path / "blas.c", tmp_path / "libhost.so"
    source.write_text(
        "void* gotoblas;\n"
        "void gotoblas_dynamic_init(void) { __builtin_trap(); }\n"
        "void blas_memory_alloc(void) { __builtin_trap(); }\n"
    )
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    _run(f"ctypes.CDLL('{library}', ctypes.RTLD_GLOBAL)\nassert is_right(300)")


@pytest.mark.parametrize("asked", ["", "Prescott"])
def test_the_oldest_kernels_run_on_a_new_processor_only_if_asked_for(asked, monkeypatch):
    if " avx2 " not in Path("/proc/cpuinfo").read_text():
        pytest.skip("the processor has no AVX2")
    monkeypatch.delenv("OPENBLAS_CORETYPE", raising=False)
    script = f"""
assert is_right(300)
name, getenv = ctypes.CDLL("libopenblas64.so.0").openblas_get_corename, ctypes.CDLL(None).getenv
name.restype = getenv.restype = ctypes.c_char_p
assert (name() == b"Prescott") == {bool(asked)}
assert getenv(b"OPENBLAS_CORETYPE") == {asked.encode() or None}
"""
    _run(script, **({"OPENBLAS_CORETYPE": asked} if asked else {}))


def test_a_child_forked_while_other_threads_multiply_can_multiply():
    script = """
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
        os._exit(not is_right())
    assert os.waitpid(child, 0)[1] == 0
stop.set()
for thread in threads:
    thread.join()
"""
    _run(script)
