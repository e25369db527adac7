"""python3 -m generator TABLE_FOLDER OUTPUT_FOLDER"""

import argparse
from pathlib import Path

from . import c_examples, c_header, cpp, python, reference
from .table import read_table

EMITTERS = {
    "include/longaxis_operators.h": c_header.emit,
    "generated/ops/operators.h": cpp.emit_declarations,
    "generated/operators.cpp": cpp.emit_entry_points,
    "generated/examples.c": c_examples.emit,
    "generated/test_examples.py": python.emit_examples,
    "python/longaxis/_operators.py": python.emit_functions,
    "docs/operators.md": reference.emit,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("output", type=Path)
    folders = parser.parse_args()
    operators = read_table(folders.table)
    for name, emit in EMITTERS.items():
        path = folders.output / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(emit(operators), encoding="utf-8")


main()
