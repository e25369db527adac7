"""The reference is generated, and kept in docs so that it can be read without a build."""

from pathlib import Path

import longaxis as lx


def test_the_reference_in_docs_is_the_generated_one():
    root, build = Path(__file__).parents[3], Path(lx.__file__).parents[2]
    page = "docs/operators.md"
    assert (root / page).read_bytes() == (build / page).read_bytes(), f"copy {build / page} to docs"
