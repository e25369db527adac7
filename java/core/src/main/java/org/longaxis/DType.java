package org.longaxis;

import java.util.Locale;

/** The type of an array's elements. */
public enum DType {
  // In the order of lx_dtype.
  /** True or false, in one byte. */
  BOOL(1),
  /** Java's {@code byte}. */
  INT8(1),
  /** Java's {@code short}. */
  INT16(2),
  /** Java's {@code int}. */
  INT32(4),
  /** Java's {@code long}. */
  INT64(8),
  /** An unsigned integer of 8 bits. */
  UINT8(1),
  /** An unsigned integer of 16 bits. */
  UINT16(2),
  /** An unsigned integer of 32 bits. */
  UINT32(4),
  /** An unsigned integer of 64 bits. */
  UINT64(8),
  /** IEEE 754 half precision. */
  FLOAT16(2),
  /** The upper half of a {@code float}. */
  BFLOAT16(2),
  /** Java's {@code float}. */
  FLOAT32(4),
  /** Java's {@code double}. */
  FLOAT64(8);

  private final int itemBytes;

  DType(int itemBytes) {
    this.itemBytes = itemBytes;
  }

  /** {@return the size of one element, in bytes} */
  public int itemBytes() {
    return itemBytes;
  }

  /** {@return whether this is a floating-point type} */
  public boolean isFloat() {
    return this == FLOAT16 || this == BFLOAT16 || this == FLOAT32 || this == FLOAT64;
  }

  /** {@return the name that NumPy uses, such as {@code float32}} */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
