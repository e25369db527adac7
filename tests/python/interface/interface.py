"""What programs rely on, as lines of text. Run this to print a new record.txt."""

import ctypes
import re
import shlex
import subprocess


def declarations():
    """Those of the public headers, with no comments or macros, and with the macros' definitions."""
    flags = shlex.split(subprocess.check_output(["pkg-config", "--cflags", "longaxis"], text=True))
    text = subprocess.check_output(
        ["cc", "-std=c99", "-E", "-dD", "-xc", "-", *flags],
        input="#include <longaxis.h>",
        text=True,
    )
    parts = re.findall(r'^# \d+ "[^"]*/longaxis\w*\.h".*\n((?:(?!# \d).*\n)*)', text, re.MULTILINE)
    return "".join(parts)


def _type_of(parameter):
    return re.sub(r"(?<=.)\s*\b\w+$", "", parameter) if " " in parameter else parameter


def c_interface(text):
    found = {
        f"constant {name}": value
        for name, value in re.findall(r"^#define (LX_(?:NONE|MAX_\w+)) (.*)", text, re.MULTILINE)
    }
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    for body in re.findall(r"enum \{(.*?)\}", text):
        found |= {f"constant {name}": value for name, value in re.findall(r"(\w+) = (\S+)\b", body)}
    functions = r'(visibility\("default"\)\)\)|static inline) ([^(]+) (\w+)\(([^)]*)\)'
    for linkage, result, name, parameters in re.findall(functions, text):
        kind = "inline" if linkage == "static inline" else "function"
        found[f"{kind} {name}"] = f"{result} ({', '.join(map(_type_of, parameters.split(', ')))})"
    for fields, name in re.findall(r"typedef struct \w+ \{((?:[^{}]|\{.*?\})*)\} (\w+);", text):
        found[f"struct {name}"] = fields.strip()
    for result, name, parameters in re.findall(r"typedef (\w+) \(\*(\w+)\)\(([^)]*)\)", text):
        found[f"type {name}"] = f"{result} (*)({', '.join(map(_type_of, parameters.split(', ')))})"
    for meaning, name in re.findall(r"typedef ([^;{(]+) (\w+);", text):
        found[f"type {name}"] = meaning
    return found


def operators():
    library, found = ctypes.CDLL("liblongaxis.so.1"), {}
    library.lx_operator_count.restype = ctypes.c_int64
    for index in map(ctypes.c_int64, range(library.lx_operator_count())):
        signature = ctypes.c_char_p()
        assert library.lx_operator_describe(index, None, ctypes.byref(signature), None, None) == 0
        name, rest = signature.value.decode().split("(", 1)
        found[f"operator {name}"] = f"({rest}"
    return found


def current():
    return c_interface(declarations()) | operators()


def is_kept(key, before, now):
    """Only two things may grow, both at the end: an operator's options, and their struct."""
    if re.fullmatch(r"struct \w+_options", key):
        return now.startswith(before)
    if key.startswith("operator "):
        arguments, results = map(re.escape, before.split(") -> "))
        return bool(re.fullmatch(rf"{arguments}(, \w+: [\w?]+ = [^,)]+)*\) -> {results}", now))
    return now == before


def breaks(record, found):
    return [
        f"{key} was {before}, and is {found.get(key, 'gone')}"
        for key, before in record.items()
        if key not in found or not is_kept(key, before, found[key])
    ]


if __name__ == "__main__":
    for key, value in sorted(current().items()):
        print(f"{key}: {value}")
