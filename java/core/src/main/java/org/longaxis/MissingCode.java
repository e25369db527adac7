package org.longaxis;

import java.io.Serializable;
import java.util.Optional;

/**
 * The element that stands for a missing value in an integer array. Saves record it, and loads set
 * it. Operators do not compute with it, so pass its value as {@code skip}.
 *
 * @param value the element; of a uint64 array, its bits
 * @param logical whether the other elements are truth values, as in a logical vector of R
 */
public record MissingCode(long value, boolean logical) implements Serializable {
  /** An lx_missing is the four words of a value, and then a bool. All zeros mean no code. */
  static final int WORDS = 5;

  /**
   * {@return the code of an array, if it has one}
   *
   * @param array any array
   */
  public static Optional<MissingCode> of(NDArray array) {
    long[] words = new long[WORDS];
    CApi.lx_array_missing(array, words);
    return decode(words);
  }

  static Optional<MissingCode> decode(long[] words) {
    int kind = (int) words[0];
    if (kind != Arguments.INT && kind != Arguments.UINT) {
      return Optional.empty();
    }
    return Optional.of(new MissingCode(words[1], (byte) words[WORDS - 1] != 0));
  }

  /**
   * {@return a view of all of an array, with this code}
   *
   * @param array an integer array whose dtype holds the value
   */
  public NDArray on(NDArray array) {
    int kind = array.dtype() == DType.UINT64 ? Arguments.UINT : Arguments.INT;
    long[] words = {kind, value, 0, 0, logical ? 1 : 0};
    return new NDArray(CApi.lx_with_missing(array, words));
  }
}
