"""python3 -m generator SOURCE_FOLDER OUTPUT_FOLDER [LANGUAGE]"""

import argparse
from pathlib import Path

from . import (
    c_examples,
    c_header,
    cpp,
    dtypes,
    file_calls,
    hpp,
    hpp_examples,
    java,
    perl,
    python,
    r,
    reference,
)
from .table import Table, read_table


def library_files(table: Table) -> dict[str, str]:
    operators = table.operators
    with_examples = [operator for operator in operators if operator.example]
    return {
        "include/longaxis_operators.h": c_header.emit(operators),
        "include/longaxis_dtypes.h": dtypes.emit_c(table.dtypes),
        "include/longaxis_files.h": file_calls.emit_header(table.file_calls),
        "include/longaxis/dtypes.hpp": hpp.emit_dtypes(table.dtypes),
        "include/longaxis/file_options.hpp": hpp.emit_file_options(table.file_calls),
        "include/longaxis/operators.hpp": hpp.emit_operators(operators),
        "generated/flat_files.i": file_calls.emit_flat_calls(table.file_calls),
        "generated/array/dtypes.h": dtypes.emit_cpp(table.dtypes),
        "generated/ops/operators.h": cpp.emit_declarations(operators),
        "generated/grad/rules.h": cpp.emit_rules(operators),
        "generated/operators.cpp": cpp.emit_entry_points(operators),
        "generated/examples.c": c_examples.emit(with_examples),
        "generated/examples.cpp": hpp_examples.emit(with_examples),
        "generated/test_examples.py": python.emit_examples(with_examples),
        "python/longaxis/_operators.py": python.emit_functions(operators),
        "python/longaxis/_dtypes.py": dtypes.emit_python(table.dtypes),
        "docs/operators.md": reference.emit(operators),
    }


EMITTERS = {"c": library_files, "java": java.files, "r": r.files, "perl": perl.files}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("language", nargs="?", choices=EMITTERS, default="c")
    given = parser.parse_args()
    for name, text in EMITTERS[given.language](read_table(given.source)).items():
        path = given.output / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.read_text(encoding="utf-8") != text:  # spares a rebuild
            path.write_text(text, encoding="utf-8")


main()
