"""The caller's floating-point mode changes no result, and is not changed."""

import pytest

MODES = """
#include <fenv.h>
#include <fpu_control.h>

#ifdef __x86_64__
unsigned control(void) { return __builtin_ia32_stmxcsr() & ~0x3f; }
void flush_to_zero(void) { __builtin_ia32_ldmxcsr(control() | 0x8040); }
#else
unsigned control(void) { fpu_control_t bits; _FPU_GETCW(bits); return bits; }
void flush_to_zero(void) { _FPU_SETCW(control() | 1 << 24); }
#endif
void round_upward(void) { fesetround(FE_UPWARD); }
void trap_underflow(void) { feenableexcept(FE_UNDERFLOW); }
void usual(void) { fesetmode(FE_DFL_MODE); }
"""

# In float32, 71362 is the bits of 1e-40, and 2^24 + 1 is a tie that rounds down.
PROGRAM = """
import struct
modes = ctypes.CDLL(os.environ["MODES"])
set_mode = getattr(modes, os.environ["MODE"])
size = 2**22
pairs = lambda form, *pair: struct.pack("2" + form, *pair) * (size // 2)
a = lx.from_buffer(pairs("I", 71362, 0x4B800000), lx.float32, (size,))
b = lx.from_buffer(pairs("I", 71362, 0x3F800000), lx.float32, (size,))
is_right = lambda: lx.add(a, b).tobytes() == pairs("I", 2 * 71362, 0x4B800000)
"""


@pytest.fixture(params=["flush_to_zero", "round_upward", "trap_underflow"])
def in_mode(request, host, compiled):
    return lambda program: host(PROGRAM + program, MODES=compiled(MODES), MODE=request.param)


def test_neither_the_caller_nor_the_helpers_that_it_starts_work_in_its_mode(in_mode):
    in_mode("""
lx.set_threads(5)
set_mode()
before = modes.control()
assert is_right() and modes.control() == before
modes.usual()
assert is_right()
""")


def test_a_progress_callback_has_the_hosts_mode_and_may_change_it(in_mode):
    in_mode("""
lx.set_threads(1)
usual = modes.control()
set_mode()
unusual, seen = modes.control(), []
modes.usual()

def report(name, fraction):
    seen.append(modes.control())
    set_mode()

repeats = 1
while len(seen) < 2:
    modes.usual()
    seen.clear()
    repeats *= 2
    with lx.progress(report):
        total = lx.sum(lx.broadcast_to(a[::2], (repeats, size // 2)), dtype=lx.float64)
modes.usual()
assert seen[:2] == [usual, unusual] and total.item() == repeats * (size // 2) * 71362 * 2.0**-149
""")
