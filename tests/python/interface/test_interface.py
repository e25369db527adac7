"""The interface only grows. capi.exports shows that the headers match the exported symbols."""

from pathlib import Path

import interface
import pytest

LINES = Path(__file__).with_name("record.txt").read_text().splitlines()
RECORD = dict(line.split(": ", 1) for line in LINES)


def test_everything_in_the_record_is_kept():
    assert interface.breaks(RECORD, interface.current()) == []


def test_every_declaration_is_understood():
    text = interface.declarations()
    kinds = [key.split()[0] for key in interface.c_interface(text)]
    assert kinds.count("function") == text.count('visibility("default")') - 1  # LX_API itself
    assert kinds.count("struct") + kinds.count("type") == text.count("typedef ")


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("lx_dim_t count, void* to", "lx_dim_t length, void* to", None),
        ("} lx_sum_options;", "bool more; } lx_sum_options;", None),
        ("LX_FLOAT64 = 12", "LX_FLOAT64 = 12, LX_FLOAT8 = 13", None),
        ("lx_dim_t count, void* to", "int count, void* to", "function lx_read"),
        (" lx_flush(", " lx_sync(", "function lx_flush"),
        ("LX_FLOAT64 = 12", "LX_FLOAT64 = 13", "constant LX_FLOAT64"),
        ("LX_MAX_RANK 32", "LX_MAX_RANK 16", "constant LX_MAX_RANK"),
        ("typedef int64_t lx_dim_t", "typedef int32_t lx_dim_t", "type lx_dim_t"),
        ("} lx_range;", "bool more; } lx_range;", "struct lx_range"),
        ("struct lx_sum_options {", "struct lx_sum_options { bool more;", "struct lx_sum_options"),
    ],
)
def test_an_addition_to_the_headers_passes_and_a_change_fails(old, new, broken):
    text = interface.declarations()
    assert old in text
    before, after = interface.c_interface(text), interface.c_interface(text.replace(old, new))
    found = [line.split(" was ")[0] for line in interface.breaks(before, after)]
    assert found == ([broken] if broken else [])


@pytest.mark.parametrize(
    ("now", "kept"),
    [
        ("(x: array, axis: axis = 0, more: bool = false) -> (result: array)", True),
        ("(x: array, axis: axis = 0, more: bool) -> (result: array)", False),
        ("(x: array, more: bool = false, axis: axis = 0) -> (result: array)", False),
        ("(x: array, axis: axis = 0.5) -> (result: array)", False),
        ("(a: array, axis: axis = 0) -> (result: array)", False),
        ("(x: array, axis: axis = 0) -> (result: array, more: array)", False),
    ],
)
def test_an_operator_may_only_gain_options_at_the_end(now, kept):
    before = "(x: array, axis: axis = 0) -> (result: array)"
    assert interface.is_kept("operator f", before, now) == kept
