package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.longaxis.ArrayAssertions.assertLongs;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.longaxis.LongaxisException.InvalidArgument;
import org.longaxis.LongaxisException.OutOfRange;
import org.longaxis.LongaxisException.Overflow;

class TransferTest {
  @Test
  void eachPrimitiveArrayComesBackAsItWent() {
    boolean[] booleans = {true, false};
    byte[] bytes = {Byte.MIN_VALUE, Byte.MAX_VALUE};
    short[] shorts = {Short.MIN_VALUE, Short.MAX_VALUE};
    int[] ints = {Integer.MIN_VALUE, Integer.MAX_VALUE};
    long[] longs = {Long.MIN_VALUE, Long.MAX_VALUE};
    float[] floats = {-0f, Float.NaN, Float.MIN_VALUE};
    double[] doubles = {-0.0, Double.NaN, Double.MIN_VALUE};
    assertArrayEquals(booleans, NDArray.of(booleans).toBooleanArray());
    assertArrayEquals(bytes, NDArray.of(bytes).toByteArray());
    assertArrayEquals(shorts, NDArray.of(shorts).toShortArray());
    assertArrayEquals(ints, NDArray.of(ints).toIntArray());
    assertArrayEquals(longs, NDArray.of(longs).toLongArray());
    assertArrayEquals(floats, NDArray.of(floats).toFloatArray());
    assertArrayEquals(doubles, NDArray.of(doubles).toDoubleArray());
    assertArrayEquals(new int[0], NDArray.of(new int[0]).toIntArray());
  }

  @Test
  void longCopiesOfAViewAreInRowMajorOrder() {
    long[] values = LongStream.range(0, 300 * 1001).toArray();
    NDArray transposed = NDArray.of(values, Shape.of(300, 1001)).transpose();
    long[] expected = Arrays.stream(values).map(i -> i % 300 * 1001 + i / 300).toArray();
    assertLongs(transposed, expected);
    assertLongs(transposed.astype(DType.INT32), expected);
    boolean[] flags = transposed.less(1001).toBooleanArray();
    assertLongs(NDArray.of(flags), Arrays.stream(values).map(i -> i % 300 == 0 ? 1 : 0).toArray());
  }

  @ParameterizedTest
  @EnumSource(DType.class)
  void eachDTypeMeansTheSameToTheLibrary(DType dtype) {
    NDArray x = NDArray.ones(Shape.of(2), dtype);
    assertEquals(dtype, x.dtype());
    assertEquals(dtype.itemBytes(), x.slice(Slice.from(1)).address() - x.address());
    assertEquals(dtype.isFloat(), x.toString().equals("[1.0 1.0]"));
    NDArray other = NDArray.zeros(Shape.of(2), dtype == DType.INT8 ? DType.BOOL : DType.INT8);
    CopyOptions intoX = new CopyOptions().out(x);
    assertRefused(InvalidArgument.class, " " + dtype, () -> other.copy(intoX));
  }

  @Test
  void aCopyOutIsExactOrThrows() {
    assertArrayEquals(new int[] {-1, 5}, NDArray.of(new long[] {-1, 5}).toIntArray());
    assertArrayEquals(new double[] {0.1f}, NDArray.of(new float[] {0.1f}).toDoubleArray());
    NDArray half = NDArray.full(Shape.of(1), 1.5, DType.BFLOAT16);
    assertArrayEquals(new float[] {1.5f}, half.toFloatArray());
    NDArray wide = NDArray.of(new long[] {0, 1L << 31});
    assertRefused(Overflow.class, "element 1 is 2147483648", wide::toIntArray);
    assertRefused(InvalidArgument.class, "astype", wide::toDoubleArray);
    assertRefused(InvalidArgument.class, "astype", half::toLongArray);
    assertRefused(InvalidArgument.class, "astype", wide::toBooleanArray);
    assertRefused(InvalidArgument.class, "astype", () -> wide.write(0, new double[1]));
  }

  @Test
  void anElementIsExactOrThrows() {
    NDArray reals = NDArray.of(new double[] {-3, 1.5, 0x1p63, Double.NaN, 1 / 0.0});
    assertEquals(-3, reals.getLong(0));
    for (long index : new long[] {1, 2, 3, 4}) {
      assertThrows(Overflow.class, () -> reals.getLong(index));
    }
    NDArray longs = NDArray.of(new long[] {1L << 62, (1L << 53) + 1, Long.MAX_VALUE});
    assertEquals(0x1p62, longs.getDouble(0));
    assertThrows(Overflow.class, () -> longs.getDouble(1));
    assertThrows(Overflow.class, () -> longs.getDouble(2));
    assertThrows(Overflow.class, () -> longs.setDouble(new long[] {0}, 0.5));
    assertThrows(Overflow.class, () -> NDArray.of(new byte[1]).setLong(new long[] {0}, 128));
  }

  @Test
  void bytesCarryTheBitsOfUint8() {
    NDArray x = NDArray.zeros(Shape.of(1), DType.UINT8);
    x.write(0, new byte[] {(byte) 200});
    assertLongs(x, 200);
    assertArrayEquals(new byte[] {(byte) 200}, x.toByteArray());
  }

  @Test
  void buffersGoFromPositionToLimit() {
    NDArray x = NDArray.arange(5);
    LongBuffer from = LongBuffer.wrap(new long[] {6, 7, 8, 9}, 1, 2).asReadOnlyBuffer();
    x.write(3, from);
    assertEquals(3, from.position());
    LongBuffer into = LongBuffer.wrap(new long[5], 1, 3);
    x.read(2, into);
    assertEquals(4, into.position());
    assertArrayEquals(new long[] {0, 2, 7, 8, 0}, into.array());
  }

  @Test
  void aByteBufferIsInItsOwnOrder() {
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      ByteBuffer bytes = ByteBuffer.allocateDirect(5).order(order).putShort(1, (short) 0x3E00);
      NDArray x = NDArray.of(bytes.position(1), DType.FLOAT16, Shape.of(2));
      assertArrayEquals(new float[] {1.5f, 0}, x.toFloatArray());
      ByteBuffer back = ByteBuffer.allocate(2).order(order);
      x.read(0, back);
      assertFalse(back.hasRemaining());
      assertEquals(0x3E00, back.getShort(0));
    }
  }

  @Test
  void aRefusedCopyChangesNothing() {
    NDArray x = NDArray.zeros(Shape.of(100_000), DType.INT64);
    long[] ones = LongStream.generate(() -> 1).limit(100_000).toArray();
    for (long offset : new long[] {-1, 1, 1L << 32, Long.MAX_VALUE}) {
      assertThrows(OutOfRange.class, () -> x.write(offset, ones));
    }
    assertEquals(0, x.sum().getLong());
    assertThrows(InvalidArgument.class, () -> x.read(0, ByteBuffer.allocate(9)));
    assertThrows(InvalidArgument.class, () -> x.read(0, CharBuffer.allocate(1)));
    LongBuffer readOnly = LongBuffer.allocate(1).asReadOnlyBuffer();
    assertThrows(ReadOnlyBufferException.class, () -> x.read(0, readOnly));
    assertRefused(InvalidArgument.class, "(2, 2)", () -> NDArray.of(new int[3], Shape.of(2, 2)));
  }
}
