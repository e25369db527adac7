package org.longaxis;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;

/** Lays out Java values as a list of lx_argument, in the form that java_glue.h describes. */
final class Arguments {
  // The values of lx_kind.
  static final int BOOL = 1;
  static final int INT = 2;
  static final int UINT = 3;
  static final int FLOAT = 4;
  private static final int ARRAY = 5;
  private static final int ARRAYS = 6;
  private static final int DIMS = 7;
  private static final int RANGE = 8;
  private static final int SUBSCRIPTS = 9;
  private static final int DEVICE = 10;

  /** A name, which may stay null, a kind, and three words of content. */
  private static final int ARGUMENT_WORDS = 5;

  private static final int SUBSCRIPT_WORDS = 4;

  /** An argument that goes by name, which is the address of a static C string. */
  record Named(long name, Object value) {}

  private long[] words;
  private int next = 1;

  private Arguments(int count) {
    words = new long[Math.addExact(1, Math.multiplyExact(count, ARGUMENT_WORDS))];
    words[0] = count;
  }

  /** Null stands for none. The caller keeps the arrays reachable until its call has returned. */
  static long[] encode(Object... values) {
    Arguments arguments = new Arguments(values.length);
    for (Object value : values) {
      arguments.add(value);
    }
    return arguments.words;
  }

  private void add(Object value) {
    if (value == null) {
      next += ARGUMENT_WORDS;
    } else if (value instanceof NDArray array) {
      put(ARRAY, array.handle());
    } else if (value instanceof Number number) {
      addNumber(number);
    } else if (value instanceof Boolean truth) {
      put(BOOL, truth ? 1 : 0);
    } else if (value instanceof DType || value instanceof Order || value instanceof Choice) {
      put(INT, ((Enum<?>) value).ordinal());
    } else if (value instanceof Device device) {
      put(DEVICE, device.bits());
    } else if (value instanceof Slice slice) {
      put(RANGE, slice.start, slice.stop, slice.step);
    } else if (value instanceof Shape shape) {
      putList(DIMS, shape.rank(), shape.toArray());
    } else if (value instanceof long[] dims) {
      putList(DIMS, dims.length, dims);
    } else if (value instanceof NDArray[] arrays) {
      putList(ARRAYS, arrays.length, handlesOf(arrays));
    } else if (value instanceof Subscript[] subscripts) {
      putList(SUBSCRIPTS, subscripts.length, wordsOf(subscripts));
    } else if (value instanceof Named named) {
      words[next] = named.name();
      add(named.value());
    } else {
      throw new LongaxisException.InvalidArgument(
          "no operator takes a " + value.getClass().getTypeName());
    }
  }

  private void addNumber(Number number) {
    if (number instanceof Long
        || number instanceof Integer
        || number instanceof Short
        || number instanceof Byte) {
      put(INT, number.longValue());
    } else if (number instanceof Double || number instanceof Float) {
      put(FLOAT, Double.doubleToRawLongBits(number.doubleValue()));
    } else if (!(number instanceof BigInteger big)) {
      throw new LongaxisException.InvalidArgument(
          "a number must be a primitive or a BigInteger, not a " + number.getClass().getName());
    } else if (big.bitLength() < Long.SIZE) {
      put(INT, big.longValue());
    } else if (big.bitLength() == Long.SIZE && big.signum() > 0) {
      put(UINT, big.longValue());
    } else {
      throw new LongaxisException.Overflow(big + " fits neither int64 nor uint64");
    }
  }

  private static long[] handlesOf(NDArray[] arrays) {
    return Arrays.stream(arrays)
        .mapToLong(array -> Objects.requireNonNull(array, "one of the arrays").handle())
        .toArray();
  }

  /** Each starts with its lx_subscript_kind. */
  private static long[] wordsOf(Subscript[] subscripts) {
    long[] words = new long[Math.multiplyExact(subscripts.length, SUBSCRIPT_WORDS)];
    int at = 0;
    for (Subscript subscript : subscripts) {
      Objects.requireNonNull(subscript, "one of the subscripts");
      if (subscript instanceof Position position) {
        words[at + 1] = position.index();
      } else if (subscript instanceof Slice slice) {
        words[at] = 1;
        words[at + 1] = slice.start;
        words[at + 2] = slice.stop;
        words[at + 3] = slice.step;
      } else {
        words[at] = subscript == Marker.NEW_AXIS ? 2 : 3;
      }
      at += SUBSCRIPT_WORDS;
    }
    return words;
  }

  private void putList(int kind, int count, long[] items) {
    int start = words.length;
    words = Arrays.copyOf(words, Math.addExact(start, items.length));
    System.arraycopy(items, 0, words, start, items.length);
    put(kind, start, count, 0);
  }

  private void put(int kind, long content) {
    put(kind, content, 0, 0);
  }

  private void put(int kind, long first, long second, long third) {
    words[next + 1] = kind;
    words[next + 2] = first;
    words[next + 3] = second;
    words[next + 4] = third;
    next += ARGUMENT_WORDS;
  }
}
