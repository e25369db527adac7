"""Reads core/array/dtypes.toml, and emits the dtypes of each language."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

NOTICE = "Generated from core/array/dtypes.toml. Do not edit."
PACK_LETTERS = {
    "signed_integer": {1: "c", 2: "s", 4: "l", 8: "q"},
    "unsigned_integer": {1: "C", 2: "S", 4: "L", 8: "Q"},
    "floating": {4: "f", 8: "d"},
}


@dataclass(frozen=True)
class DType:
    name: str
    code: int
    doc: str
    kind: str
    bytes: int
    element: str
    fraction_bits: int | None = None
    stand_in: str | None = None

    @property
    def is_float(self) -> bool:
        return self.kind == "floating"

    @property
    def enumerator(self) -> str:
        return "boolean" if self.name == "bool" else self.name

    @property
    def whole_values(self) -> range:
        """Of a dtype that is no float."""
        count = 2 if self.kind == "boolean" else 256**self.bytes
        lowest = -count // 2 if self.kind == "signed_integer" else 0
        return range(lowest, lowest + count)


def read_dtypes(path: Path) -> list[DType]:
    """In the order of their codes, by which every language indexes them."""
    entries = tomllib.loads(path.read_text(encoding="utf-8"))
    dtypes = sorted((DType(name, **own) for name, own in entries.items()), key=lambda x: x.code)
    if [dtype.code for dtype in dtypes] != list(range(len(dtypes))):
        raise SystemExit(f"{path.name}: the codes must count from 0, with no gap or repeat")
    return dtypes


def emit_c(dtypes: list[DType]) -> str:
    members = "".join(f",\n  LX_{dtype.name.upper()} = {dtype.code}" for dtype in dtypes)
    return f"""\
/* {NOTICE} */
#ifndef LONGAXIS_DTYPES_H
#define LONGAXIS_DTYPES_H

/* The values of lx_dtype. */
enum {{
  LX_NO_DTYPE = -1{members}
}};

#endif
"""


def emit_cpp(dtypes: list[DType]) -> str:
    members = "".join(f"  {each.enumerator} = {each.code},\n" for each in dtypes)
    every = "".join(f"    DType::{each.enumerator},\n" for each in dtypes)
    facts = "".join(
        f'    {{"{each.name}", Kind::{each.kind}, {each.bytes}, {each.fraction_bits or 0}}},\n'
        for each in dtypes
    )
    cases = "".join(
        f"    case DType::{each.enumerator}: return visit({each.element}{{}});\n" for each in dtypes
    )
    return f"""\
// {NOTICE}
#pragma once

#include <array>
#include <cstdint>

#include "array/element.h"
#include "array/kind.h"

namespace lx {{

enum class DType : int32_t {{
{members}}};

inline constexpr std::array all_dtypes{{
{every}}};

struct DTypeFacts {{
  const char* name;
  Kind kind;
  int64_t bytes;
  /// 0 unless it is a float.
  int64_t fraction_bits;
}};

inline constexpr DTypeFacts dtype_facts[] = {{
{facts}}};

/// Calls `visit(T{{}})` with the dtype's element type.
template <class Visitor>
constexpr decltype(auto) with_type(DType dtype, Visitor&& visit) {{
  switch (dtype) {{
{cases}  }}
  __builtin_unreachable();
}}

}}  // namespace lx
"""


def emit_python(dtypes: list[DType]) -> str:
    members = "".join(f"    {dtype.name} = {dtype.code}\n" for dtype in dtypes)
    bits = ", ".join(f"DType.{each.name}: {each.fraction_bits}" for each in dtypes if each.is_float)
    names = "".join(f"{dtype.name} = DType.{dtype.name}\n" for dtype in dtypes)
    return f'''\
"""{NOTICE}"""

import enum

__all__ = {["DType", *(dtype.name for dtype in dtypes)]}


class DType(enum.Enum):
{members}
    def __repr__(self) -> str:
        return f"longaxis.{{self.name}}"


FRACTION_BITS = {{{bits}}}
{names}'''


def emit_java(dtypes: list[DType]) -> str:
    constants = ",\n".join(
        f"  /** {each.doc} */\n  {each.name.upper()}({each.bytes}, {str(each.is_float).lower()})"
        for each in dtypes
    )
    return f"""\
// {NOTICE}
package org.longaxis;

import java.util.Locale;

/** The type of an array's elements. */
public enum DType {{
{constants};

  private final int itemBytes;
  private final boolean isFloat;

  DType(int itemBytes, boolean isFloat) {{
    this.itemBytes = itemBytes;
    this.isFloat = isFloat;
  }}

  /** {{@return the size of one element, in bytes}} */
  public int itemBytes() {{
    return itemBytes;
  }}

  /** {{@return whether this is a floating-point type}} */
  public boolean isFloat() {{
    return isFloat;
  }}

  /** {{@return the name that NumPy uses, such as {{@code float32}}}} */
  @Override
  public String toString() {{
    return name().toLowerCase(Locale.ROOT);
  }}
}}
"""


def _r_traits(dtype: DType) -> str:
    if dtype.is_float:
        return "RType::real, -HUGE_VAL, HUGE_VAL"
    lowest, highest = dtype.whole_values[0], dtype.whole_values[-1]
    r_type = "integer" if highest < 2**31 else "real" if highest < 2**53 else "integer64"
    r_type = "logical" if dtype.kind == "boolean" else r_type
    return f"RType::{r_type}, {float(lowest)!r}, {float(highest)!r}"


def emit_r(dtypes: list[DType]) -> str:
    rows = "".join(f'    {{"{each.name}", {each.bytes}, {_r_traits(each)}}},\n' for each in dtypes)
    return f"""\
// {NOTICE}
#pragma once

#include <cmath>

#include "types.h"

namespace longaxis {{

inline constexpr DTypeTraits dtypes[] = {{
{rows}}};

}}  // namespace longaxis
"""


def emit_perl_c(dtypes: list[DType]) -> str:
    names = ", ".join(f'"{dtype.name}"' for dtype in dtypes)
    signed = ", ".join(str(int(dtype.kind == "signed_integer")) for dtype in dtypes)
    lacked = ", ".join(str(int(dtype.is_float and bool(dtype.stand_in))) for dtype in dtypes)
    return f"""\
/* {NOTICE} */
#ifndef LXP_DTYPES_H
#define LXP_DTYPES_H

#include <stdbool.h>

static const char* const lxp_dtype_names[] = {{{names}}};
static const bool lxp_is_signed_integer[] = {{{signed}}};
static const bool lxp_is_narrow_float[] = {{{lacked}}}; /* one that C has no type for */

#endif
"""


def emit_perl(dtypes: list[DType]) -> str:
    native = [dtype for dtype in dtypes if not dtype.stand_in]
    letters = "".join(f"    {x.name} => '{PACK_LETTERS[x.kind][x.bytes]}',\n" for x in native)
    stand_ins = "".join(f"    {x.name} => '{x.stand_in}',\n" for x in dtypes if x.stand_in)
    return f"""\
# {NOTICE}
package LongAxis::DTypes;

use v5.36;

my %PACK_LETTER = (
{letters});
my %STAND_IN = (
{stand_ins});

sub pack_letter ($dtype) {{ return $PACK_LETTER{{$dtype}} }}
sub stand_in ($dtype)    {{ return $STAND_IN{{$dtype}} }}

1;
"""
