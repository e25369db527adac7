package org.longaxis;

import java.math.BigDecimal;
import java.math.BigInteger;

/** One element as lx_get gives it, and its conversions, each of which is exact or throws. */
record Element(int kind, long bits) {
  private static final int VALUE_WORDS = 4;

  static Element of(NDArray array, long[] index) {
    long[] value = new long[VALUE_WORDS];
    CApi.lx_get(array, index, value);
    return new Element((int) value[0], value[1]);
  }

  boolean toBoolean() {
    return kind == Arguments.FLOAT ? real() != 0 : bits != 0;
  }

  long toLong() {
    if (kind != Arguments.FLOAT && !isPastLong()) {
      return bits;
    }
    BigInteger whole = toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw doesNotFit(whole, "a long");
    }
    return whole.longValue();
  }

  double toDouble() {
    if (kind == Arguments.FLOAT) {
      return real();
    }
    BigInteger whole = toBigInteger();
    double nearest = whole.doubleValue();
    if (!new BigDecimal(nearest).toBigInteger().equals(whole)) {
      throw doesNotFit(whole, "a double");
    }
    return nearest;
  }

  BigInteger toBigInteger() {
    if (kind != Arguments.FLOAT) {
      return isPastLong() ? new BigInteger(Long.toUnsignedString(bits)) : BigInteger.valueOf(bits);
    }
    if (real() % 1 != 0) {
      throw doesNotFit(real(), "an integer");
    }
    return new BigDecimal(real()).toBigInteger();
  }

  private double real() {
    return Double.longBitsToDouble(bits);
  }

  private boolean isPastLong() {
    return kind == Arguments.UINT && bits < 0;
  }

  private static LongaxisException doesNotFit(Number value, String type) {
    return new LongaxisException.Overflow(
        "get: the element is " + value + ", which " + type + " cannot hold");
  }
}
