"""Includes point one way: down the diagram in docs/architecture.md, and never round a circle."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
BACK_ENDS = {"cpu", "cuda"}
OUTSIDE_CORE = {"cli", "capi"}


def includes(file):
    return re.findall(r'^#include "([^"]+)"', file.read_text(), re.MULTILINE)


def heights():
    """Of each folder in the diagram. Those on one line stand side by side."""
    diagram = re.search(r"```text\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)[1]
    rows = [re.match(r"( *\w+/)+", line)[0] for line in reversed(diagram.splitlines())]
    folders = [re.findall(r"\w+", row) for row in rows]
    return {name: height for height, row in enumerate(folders) for name in row if name != "core"}


HEIGHTS = heights()
FOLDERS = {
    folder.name: folder for folder in [ROOT / "cli", ROOT / "capi", *(ROOT / "core").iterdir()]
}


def may_include(folder, other):
    """The operators reach a back end only through backend/devices, and the command no folder."""
    if folder == "cli":
        return False
    return other == folder or (HEIGHTS[other] < HEIGHTS[folder] and other not in BACK_ENDS)


def test_the_diagram_has_the_folders_of_the_tree():
    assert sorted(HEIGHTS) == sorted(FOLDERS)


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_includes_only_those_below_it(folder):
    found = [
        (file.relative_to(ROOT), name)
        for file in FOLDERS[folder].rglob("*.*")
        for name in includes(file)
    ]
    assert found
    assert [
        f"{file} includes {name}"
        for file, name in found
        if (
            not may_include(folder, name.split("/")[0])
            if "/" in name
            else folder not in OUTSIDE_CORE
        )
    ] == []


@pytest.mark.parametrize(
    ("folder", "other"), [("math", "backend"), ("io", "grad"), ("ops", "cpu"), ("cuda", "cpu")]
)
def test_an_include_upward_sideways_or_of_a_back_end_is_a_fault(folder, other):
    assert not may_include(folder, other)


def test_the_perl_glue_has_no_circle():
    uses = {}
    for file in (ROOT / "perl/src").glob("*.[ch]"):
        uses.setdefault(file.stem, set()).update({Path(name).stem for name in includes(file)})
    assert uses
    graphlib.TopologicalSorter({name: used - {name} for name, used in uses.items()}).prepare()
