"""The streaming kernels are built to fill an H100's memory bus, as far as their code can show."""

import os

import pytest
from sass import SM_THREADS, Kernel, instructions, kernels_of

# Bandwidth times latency, shared among the SMs. CUB aims at the same.
BYTES_TO_FILL_THE_BUS = 32 << 10
MOST_REGISTERS = {
    "PlainMap": 40,
    "PlainTranspose": 40,
    "PlainFold": 40,
    "PlainScan": 64,
    "InterpretedMap": 64,
    "InterpretedFold": 64,
    "InterpretedScan": 64,
    "Softmax": 64,
}
PLAIN = [family for family in MOST_REGISTERS if family.startswith("Plain")]
INTERPRETED = [family for family in MOST_REGISTERS if family not in PLAIN]
# CUDA's trigonometry reduces a large argument on the stack, and windows keep their states there.
WITH_A_STACK = ("InterpretedMap<(Repertoire)2>", "Generate<Normal", "Generate<Gamma", "RollBlocks")
# Each byte in flight takes a register, so these have room for only three quarters of the aim.
TRANSPOSING_BYTES = ("PlainTranspose<Bool>", "PlainTranspose<unsigned char>")


@pytest.fixture(scope="module")
def kernels():
    return kernels_of(os.environ["LONGAXIS_CUDA_PLUGIN"])


def members(kernels, family):
    found = [each for each in kernels if each.name.startswith(family + "<")]
    assert found
    return found


@pytest.mark.parametrize("family", MOST_REGISTERS)
def test_a_streaming_kernel_takes_few_registers(kernels, family):
    most = MOST_REGISTERS[family]
    assert {k.name: k.registers for k in members(kernels, family) if k.registers > most} == {}


def test_no_other_kernel_has_a_stack(kernels):
    assert [k.name for k in kernels if k.stack_bytes and not k.name.startswith(WITH_A_STACK)] == []


@pytest.mark.parametrize("family", PLAIN)
def test_a_plain_kernel_keeps_enough_loads_in_flight(kernels, family):
    for kernel in members(kernels, family):
        assert len(kernel.longest_burst.loads) >= 2, kernel.name
        share = 3 / 4 if kernel.name in TRANSPOSING_BYTES else 1
        assert kernel.bytes_in_flight >= share * BYTES_TO_FILL_THE_BUS, kernel.name


@pytest.mark.parametrize("family", PLAIN)
def test_a_plain_kernel_makes_no_call_in_its_loop(kernels, family):
    calling = [
        k.name
        for k in members(kernels, family)
        if any(each.opcode == "CALL" for each in k.loop_around(k.longest_burst.loads[-1]))
    ]
    assert calling == []


@pytest.mark.parametrize("family", INTERPRETED)
def test_the_interpreter_fetches_a_strip_without_waiting(kernels, family):
    """How many bytes that is depends on the program, so the code cannot show it."""
    for kernel in members(kernels, family):
        fetches = [
            each for each in kernel.code if each.opcode == "LDGSTS" and each.load_bytes == 16
        ]
        assert fetches, kernel.name
        for fetch in fetches:
            assert "DEPBAR" not in [each.opcode for each in kernel.loop_around(fetch)], kernel.name
        assert kernel.resident_threads >= SM_THREADS // 2, kernel.name


def listed(*lines, registers=40):
    code = "".join(f" /*{16 * i:04x}*/ {line} ;\n" for i, line in enumerate(lines))
    return Kernel("", registers, 0, 0, instructions(code))


def test_a_load_is_in_flight_only_until_one_is_used():
    first, second = "LDG.E.128 R4, desc[UR4][R2.64]", "@!P0 LDG.E.64 R8, desc[UR4][R2.64+0x10]"
    use = "FADD R0, R7, R1"
    assert listed(first, second, use).bytes_in_flight == 24 * 1536
    assert listed(first, use, second).bytes_in_flight == 16 * 1536
    assert listed(first, "@P1 BRA 0x0", second).bytes_in_flight == 16 * 1536
    assert listed(first, second, use, registers=41).bytes_in_flight == 24 * 1280
