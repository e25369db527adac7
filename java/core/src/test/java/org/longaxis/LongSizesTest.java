package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.longaxis.ArrayAssertions.assertLongs;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.math.BigInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.longaxis.LongaxisException.OutOfRange;
import org.longaxis.LongaxisException.Overflow;

/** Numbers that an int or a double would change, on arrays that need no memory. */
class LongSizesTest {
  static LongStream limits() {
    return LongStream.of(1L << 31, (1L << 32) + 1, (1L << 53) + 1);
  }

  @ParameterizedTest
  @MethodSource("limits")
  void extentsCrossWhole(long n) {
    NDArray x = NDArray.of(new short[] {1, 2}).broadcastTo(n, 2);
    assertEquals(Shape.of(n, 2), x.shape());
    assertEquals(2 * n, x.size());
    assertEquals(4 * n, x.byteSize());
    assertEquals(Shape.of(2, n), x.transpose().shape());
    assertArrayEquals(new long[] {n, 1}, NDArray.empty(0, n).strides());
  }

  @ParameterizedTest
  @MethodSource("limits")
  void indicesAndOffsetsCrossWhole(long n) {
    NDArray x = NDArray.arange(7).broadcastTo(n + 1, 7);
    assertEquals(6, x.getLong(n, 6));
    assertRefused(OutOfRange.class, "" + (n + 1), () -> x.getLong(n + 1, 0));
    assertRefused(OutOfRange.class, "" + (n + 1), () -> x.slice(Subscript.at(n + 1)));
    assertEquals(Shape.of(1, 7), x.slice(Slice.from(n)).shape());
    assertEquals(Shape.of(n, 7), x.slice(Slice.until(n)).shape());
    assertEquals(Shape.of(2, 7), x.slice(Slice.ALL.withStep(n)).shape());
    long[] read = new long[2];
    x.read(n, read);
    assertArrayEquals(new long[] {n % 7, (n + 1) % 7}, read);
  }

  @ParameterizedTest
  @MethodSource("limits")
  void kCrossesWhole(long n) {
    assertEquals(Shape.of(0, n), NDArray.zeros(0, n + 1).topk(n).indices().shape());
    assertRefused(OutOfRange.class, "k is " + n, () -> NDArray.zeros(3).topk(n));
  }

  @ParameterizedTest
  @MethodSource("limits")
  void valuesCrossWhole(long n) {
    assertLongs(NDArray.full(Shape.of(1), n).add(n), 2 * n);
    assertLongs(NDArray.arange(n, n + 2), n, n + 1);
    assertLongs(NDArray.subtract(n, NDArray.of(new long[] {n, -n})), 0, 2 * n);
    NDArray x = NDArray.zeros(Shape.of(), DType.INT64);
    x.setLong(new long[0], n);
    assertEquals(n, x.getLong());
  }

  @ParameterizedTest
  @MethodSource("limits")
  void seedsAndStreamOffsetsCrossWhole(long n) {
    NDArray drawn = NDArray.uniform(Shape.of(1), new UniformOptions().seed(n).offset(2 * n));
    assertEquals(firstUniform(n, n), drawn.getDouble(0));
    Longaxis.seed(n);
    assertEquals(firstUniform(n, 0), NDArray.uniform(1).getDouble(0));
  }

  @Test
  void theTopOfUint64NeedsABigInteger() {
    BigInteger top = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);
    NDArray x = NDArray.full(Shape.of(1), top);
    assertEquals(DType.UINT64, x.dtype());
    assertEquals(top, x.getBigInteger(0));
    assertRefused(Overflow.class, top.toString(), () -> x.getLong(0));
    assertRefused(Overflow.class, top.toString(), x::toLongArray);
    assertRefused(Overflow.class, "uint64", () -> x.add(top.add(BigInteger.ONE)));
  }

  @Test
  void theLowestLongIsNotTakenForNone() {
    NDArray x = NDArray.arange(3);
    assertEquals(0, x.slice(Slice.until(Long.MIN_VALUE)).size());
    assertThrows(OutOfRange.class, () -> x.cumsum(Long.MIN_VALUE));
    assertThrows(OutOfRange.class, () -> x.slice(Subscript.at(Long.MIN_VALUE)));
  }

  @Test
  void sizesPastALongAreRefused() {
    assertThrows(Overflow.class, () -> NDArray.empty(2, 4, 1L << 29, 1L << 29));
    assertThrows(Overflow.class, () -> Shape.of(1L << 32, 1L << 32).size());
  }

  @Test
  void toStringSummarizesAnySize() {
    assertEquals("[[0 1 2]\n [3 4 5]]", NDArray.arange(6).reshape(2, 3).toString());
    assertEquals("[7 7 7 ... 7 7 7]", NDArray.arange(7, 8).broadcastTo(1L << 53).toString());
  }

  /** Philox4x32-10, with the layout that docs/random.md gives for float64. */
  private static double firstUniform(long seed, long block) {
    int[] words = {(int) block, (int) (block >>> 32), 1, 0};
    for (int round = 0; round < 10; round++) {
      long left = 0xD2511F53L * Integer.toUnsignedLong(words[0]);
      long right = 0xCD9E8D57L * Integer.toUnsignedLong(words[2]);
      int first = (int) (right >>> 32) ^ words[1] ^ ((int) seed + round * 0x9E3779B9);
      int third = (int) (left >>> 32) ^ words[3] ^ ((int) (seed >>> 32) + round * 0xBB67AE85);
      words = new int[] {first, (int) right, third, (int) left};
    }
    return (((long) words[1] << 32 | Integer.toUnsignedLong(words[0])) >>> 11) * 0x1p-53;
  }
}
