package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.longaxis.ArrayAssertions.assertLongs;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.longaxis.LongaxisException.Closed;
import org.longaxis.LongaxisException.InvalidArgument;
import org.longaxis.LongaxisException.ReadOnly;

class InPlaceTest {
  private final NDArray matrix = NDArray.arange(4).reshape(2, 2);

  private static void assertEach(
      LongBinaryOperator expected,
      BiConsumer<NDArray, NDArray> withArray,
      BiConsumer<NDArray, Number> withNumber) {
    long[] values = {-7, 2, 13};
    NDArray x = NDArray.of(values);
    withArray.accept(x, NDArray.of(new long[] {3}));
    assertLongs(x, LongStream.of(values).map(value -> expected.applyAsLong(value, 3)).toArray());
    NDArray y = NDArray.of(values);
    withNumber.accept(y, 5);
    assertLongs(y, LongStream.of(values).map(value -> expected.applyAsLong(value, 5)).toArray());
  }

  @Test
  void eachElementGetsWhatJavaGivesANumber() {
    assertEach(Long::sum, NDArray::addInPlace, NDArray::addInPlace);
    assertEach((a, b) -> a - b, NDArray::subtractInPlace, NDArray::subtractInPlace);
    assertEach((a, b) -> a * b, NDArray::multiplyInPlace, NDArray::multiplyInPlace);
    assertEach(Math::floorDiv, NDArray::floorDivideInPlace, NDArray::floorDivideInPlace);
    assertEach(Math::floorMod, NDArray::remainderInPlace, NDArray::remainderInPlace);
    assertEach((a, b) -> (long) Math.pow(a, b), NDArray::powInPlace, NDArray::powInPlace);
    assertEach(Math::max, NDArray::maximumInPlace, NDArray::maximumInPlace);
    assertEach((a, b) -> a & b, NDArray::bitwiseAndInPlace, NDArray::bitwiseAndInPlace);
    assertEach((a, b) -> a | b, NDArray::bitwiseOrInPlace, NDArray::bitwiseOrInPlace);
    assertEach((a, b) -> a ^ b, NDArray::bitwiseXorInPlace, NDArray::bitwiseXorInPlace);
    assertEach(
        (a, b) -> a << b, NDArray::bitwiseLeftShiftInPlace, NDArray::bitwiseLeftShiftInPlace);
    assertEach(
        (a, b) -> a >> b, NDArray::bitwiseRightShiftInPlace, NDArray::bitwiseRightShiftInPlace);
  }

  @Test
  void theDTypeStays() {
    NDArray x = NDArray.of(new float[] {1, 3});
    x.divideInPlace(NDArray.of(new double[] {2, 4}));
    assertEquals(DType.FLOAT32, x.dtype());
    assertArrayEquals(new float[] {0.5f, 0.75f}, x.toFloatArray());
    NDArray mask = NDArray.of(new boolean[] {true, false});
    mask.bitwiseXorInPlace(true);
    assertArrayEquals(new boolean[] {false, true}, mask.toBooleanArray());
  }

  @Test
  void aViewWritesThroughAndAnOperandMayOverlap() {
    matrix.addInPlace(matrix.transpose());
    assertLongs(matrix, 0, 3, 3, 6);
    matrix.slice(Slice.ALL, Subscript.at(0)).subtractInPlace(1);
    assertLongs(matrix, -1, 3, 2, 6);
    matrix.matmulInPlace(matrix);
    assertLongs(matrix, 7, 15, 10, 42);
  }

  @Test
  void anEarlierDeferredResultKeepsItsValues() {
    int n = 1 << 20;
    NDArray x = NDArray.ones(n);
    NDArray doubled = x.multiply(2);
    x.addInPlace(doubled);
    assertEquals(3.0 * n, x.sum().getDouble());
    assertEquals(2.0 * n, doubled.sum().getDouble());
  }

  @Test
  void noViewIsLeftToClose() {
    var released = new AtomicBoolean();
    try (NDArray x =
        NDArray.wrap(matrix.address(), matrix.dtype(), matrix.shape(), () -> released.set(true))) {
      x.addInPlace(1);
    }
    assertTrue(released.get());
    assertLongs(matrix, 1, 2, 3, 4);
  }

  @Test
  void whatOutRefusesIsRefusedAndChangesNothing() {
    NDArray larger = matrix.broadcastTo(3, 2, 2);
    assertRefused(InvalidArgument.class, "(3, 2, 2)", () -> matrix.addInPlace(larger));
    assertRefused(InvalidArgument.class, "float64", () -> matrix.addInPlace(0.5));
    assertRefused(InvalidArgument.class, "float64", () -> matrix.divideInPlace(2));
    assertRefused(InvalidArgument.class, "float64", () -> matrix.matmulInPlace(NDArray.eye(2)));
    assertRefused(ReadOnly.class, "read-only", () -> larger.addInPlace(1));
    assertThrows(NullPointerException.class, () -> matrix.addInPlace((NDArray) null));
    assertLongs(matrix, 0, 1, 2, 3);
    matrix.close();
    assertRefused(Closed.class, "closed", () -> matrix.addInPlace(1));
  }
}
