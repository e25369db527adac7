"""Times longaxis beside NumPy, PyTorch and the machine's memory, and writes a report."""

import argparse
import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import chart
import longaxis as lx
from cases import CASES
from chains import CHAINS
from jobs import JOBS
from parts import PARTS
from sweep_calls import OPERATORS
from table import Table

OWN_CASES = {"chains": list(CHAINS), "jobs": list(JOBS), "sweep": list(OPERATORS)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    known = [*CASES, *CHAINS, *JOBS]
    cases = f"any of {', '.join(known)}, or for the sweep any operator; all by default"
    parser.add_argument("cases", nargs="*", help=cases)
    parser.add_argument("--part", action="append", choices=PARTS, help="all by default")
    parser.add_argument("--into", type=Path, required=True, help="the folder for the report")
    given = parser.parse_args()
    if unknown := [name for name in given.cases if name not in [*known, *OPERATORS]]:
        parser.error(f"there is no case {unknown[0]}")
    given.into.mkdir(parents=True, exist_ok=True)

    setting = (
        f"longaxis {lx.version()} ({lx.simd_target()}, {lx.threads()} threads), "
        f"NumPy {version('numpy')}, PyTorch {version('torch')}"
    )
    print(setting)
    tables: list[Table] = []
    for part in given.part or PARTS:
        own = OWN_CASES.get(part, list(CASES))
        if names := [name for name in given.cases or own if name in own]:
            tables += PARTS[part](names)
    misses = "".join(f"- {miss}\n" for table in tables for miss in table.misses)
    verdict = (
        f"## Missed\n\n{misses}" if misses else "Every target is met, the ratios within 10%.\n"
    )

    sections = [setting + "\n", *(table.markdown() for table in tables), verdict]
    (given.into / "results.md").write_text("\n".join(sections), "utf-8")
    report = {"setting": setting, "tables": [asdict(table) for table in tables]}
    (given.into / "results.json").write_text(json.dumps(report, indent=1) + "\n")
    for table in tables:
        if "ratio, no cache" in table.columns:
            chart.draw(table, given.into / "ratios.svg")
    print(f"\n{verdict}\nThe report is in {given.into}.")


main()
