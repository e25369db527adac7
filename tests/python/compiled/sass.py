"""What the sm_90 machine code of our kernels takes and does, as cuobjdump lists it."""

import re
import subprocess
from dataclasses import dataclass

BLOCK_THREADS = 256
SM_THREADS = 2048
SM_REGISTERS = 1 << 16
SM_SHARED_BYTES = 228 << 10
SHARED_BYTES_RESERVED = 1 << 10
REGISTER_GRAIN = 8

_LOAD_BYTES = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16}
_INSTRUCTION = re.compile(r"^\s+/\*([0-9a-f]+)\*/\s+(?:@!?\w+\s+)?([\w.]+)([^;]*);", re.MULTILINE)
_USAGE = re.compile(r"Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+)")


@dataclass
class Instruction:
    address: int
    opcode: str
    modifiers: list[str]
    operands: str

    @property
    def registers(self):
        return [int(number) for number in re.findall(r"\bR(\d+)", self.operands)]

    @property
    def load_bytes(self):
        return next((_LOAD_BYTES[each] for each in self.modifiers if each in _LOAD_BYTES), 4)

    @property
    def branches_back_to(self):
        if self.opcode != "BRA":
            return None
        target = int(re.findall(r"0x[0-9a-f]+", self.operands)[-1], 16)
        return target if target <= self.address else None


@dataclass
class Burst:
    """Loads from global memory that a thread issues before it uses any of them."""

    loads: list[Instruction]

    @property
    def bytes(self):
        return sum(each.load_bytes for each in self.loads)


@dataclass
class Kernel:
    name: str
    registers: int
    stack_bytes: int
    shared_bytes: int
    code: list[Instruction]

    @property
    def resident_threads(self):
        registers = -(-self.registers // REGISTER_GRAIN) * REGISTER_GRAIN * BLOCK_THREADS
        shared = self.shared_bytes + SHARED_BYTES_RESERVED
        blocks = min(SM_REGISTERS // registers, SM_SHARED_BYTES // shared)
        return min(blocks * BLOCK_THREADS, SM_THREADS)

    @property
    def longest_burst(self):
        """Only straight code counts: a branch or a call ends a burst, as a use does."""
        best, awaited, loads = Burst([]), set(), []
        for each in self.code:
            if awaited.intersection(each.registers) or each.opcode in ("BRA", "CALL", "EXIT"):
                awaited, loads = set(), []
            if each.opcode == "LDG":
                first = each.registers[0]
                awaited.update(range(first, first + max(each.load_bytes // 4, 1)))
                loads = [*loads, each]
                best = max(best, Burst(loads), key=lambda burst: burst.bytes)
        return best

    @property
    def bytes_in_flight(self):
        """For each SM."""
        return self.longest_burst.bytes * self.resident_threads

    def loop_around(self, instruction):
        """The instructions of the innermost one, or none."""
        loops = [
            (start, each.address)
            for each in self.code
            if (start := each.branches_back_to) is not None
            and start <= instruction.address <= each.address
        ]
        start, end = min(loops, key=lambda loop: loop[1] - loop[0], default=(0, -1))
        return [each for each in self.code if start <= each.address <= end]


def instructions(listing):
    return [
        Instruction(int(address, 16), opcode.split(".")[0], opcode.split(".")[1:], operands)
        for address, opcode, operands in _INSTRUCTION.findall(listing)
    ]


def _output(*command, given=None):
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def kernels_of(plugin):
    """Ours alone, each named by the struct that `run_item` calls."""
    listing = _output("cuobjdump", "--dump-sass", "--gpu-architecture", "sm_90", plugin)
    code = dict(part.split("\n", 1) for part in listing.split("Function : ")[1:])
    usage = _output("cuobjdump", "--dump-resource-usage", "--gpu-architecture", "sm_90", plugin)
    ours = [each for each in _USAGE.findall(usage) if "run_item" in each[0]]
    names = _output("c++filt", given="\n".join(each[0] for each in ours)).splitlines()
    return [
        Kernel(_short(name), *map(int, figures), instructions(code[symbol]))
        for name, (symbol, *figures) in zip(names, ours, strict=True)
    ]


def _short(name):
    struct = re.search(r"run_item<(.*?) ?>\(lx::", name)[1]
    return re.sub(r"\w+::|\(anonymous namespace\)::", "", struct)
