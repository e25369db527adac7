package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.function.Executable;

final class ArrayAssertions {
  private ArrayAssertions() {}

  /** The same shape, dtype and elements, floats to 14 digits. */
  static void assertAlike(NDArray expected, NDArray actual) {
    assertEquals(expected.shape(), actual.shape());
    assertEquals(expected.dtype(), actual.dtype());
    if (!expected.dtype().isFloat()) {
      assertLongs(actual, expected.toLongArray());
      return;
    }
    double[] wanted = expected.toDoubleArray();
    double[] got = actual.toDoubleArray();
    for (int i = 0; i < wanted.length; i++) {
      assertEquals(wanted[i], got[i], Double.isFinite(wanted[i]) ? 1e-14 * Math.abs(wanted[i]) : 0);
    }
  }

  static void assertLongs(NDArray actual, long... expected) {
    assertArrayEquals(expected, actual.toLongArray());
  }

  /** The call throws, with a message that holds {@code words}. */
  static void assertRefused(Class<? extends Throwable> type, String words, Executable call) {
    String message = assertThrows(type, call).getMessage();
    assertTrue(message.contains(words), message);
  }
}
