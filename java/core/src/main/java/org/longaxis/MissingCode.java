package org.longaxis;

import java.io.Serializable;

/** An array's missing-value code, which a load has given it. */
record MissingCode(boolean unsigned, long bits, boolean logical) implements Serializable {
  /** An lx_missing is the four words of a value, and then a bool. */
  private static final int WORDS = 5;

  /** Null if the array has none. */
  static MissingCode of(NDArray array) {
    long[] words = new long[WORDS];
    CApi.lx_array_missing(array, words);
    int kind = (int) words[0];
    if (kind != Arguments.INT && kind != Arguments.UINT) {
      return null;
    }
    return new MissingCode(kind == Arguments.UINT, words[1], (byte) words[WORDS - 1] != 0);
  }

  /** Another array of the same elements, with this code. */
  NDArray on(NDArray array) {
    long[] words = {unsigned ? Arguments.UINT : Arguments.INT, bits, 0, 0, logical ? 1 : 0};
    return new NDArray(CApi.lx_with_missing(array, words));
  }
}
