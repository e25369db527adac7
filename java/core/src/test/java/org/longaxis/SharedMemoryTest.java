package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.longaxis.ArrayAssertions.assertLongs;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.longaxis.LongaxisException.InvalidArgument;
import org.longaxis.LongaxisException.ReadOnly;

class SharedMemoryTest {
  @Test
  void aWrappedBufferIsSharedAndKeptAlive() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(9).order(ByteOrder.LITTLE_ENDIAN).position(1);
    NDArray x = NDArray.wrap(buffer, DType.INT32, Shape.of(2));
    x.setLong(new long[] {1}, 77);
    assertEquals(77, buffer.getInt(5));
    var weak = new WeakReference<>(buffer);
    buffer = null;
    System.gc();
    assertFalse(weak.refersTo(null));
    x.close();
    System.gc();
    assertTrue(weak.refersTo(null));
  }

  @Test
  void aBufferThatCannotBeSharedIsRefused() {
    ByteBuffer direct = ByteBuffer.allocateDirect(4);
    Shape four = Shape.of(4);
    assertTrue(NDArray.wrap(direct.asReadOnlyBuffer(), DType.INT8, four).isReadOnly());
    ByteBuffer heap = ByteBuffer.allocate(4);
    assertRefused(InvalidArgument.class, "direct", () -> NDArray.wrap(heap, DType.INT8, four));
    assertRefused(
        InvalidArgument.class, "4 bytes", () -> NDArray.wrap(direct, DType.INT8, Shape.of(5)));
    assertRefused(
        InvalidArgument.class, "ENDIAN", () -> NDArray.wrap(direct, DType.INT32, Shape.of(1)));
  }

  @Test
  void anAddressIsWrappedWithStridesAndReleasedOnce() {
    AtomicInteger released = new AtomicInteger();
    Runnable release = released::incrementAndGet;
    try (NDArray owner = NDArray.arange(6)) {
      long address = owner.address();
      long[] strides = {1, 2};
      NDArray x =
          NDArray.wrap(address, DType.INT64, Shape.of(2, 3), strides, Device.CPU, true, release);
      assertLongs(x, 0, 2, 4, 1, 3, 5);
      assertTrue(x.isContiguous(Order.COLUMN_MAJOR));
      assertFalse(x.isContiguous(Order.ROW_MAJOR));
      assertThrows(ReadOnly.class, () -> x.write(0, new long[1]));
      assertThrows(InvalidArgument.class, () -> NDArray.wrap(0, DType.INT8, Shape.of(1), release));
      assertEquals(0, released.get());
      x.close();
      assertEquals(1, released.get());
    }
  }

  @Test
  void aDLPackTensorOutlivesItsSourceAndSharesItsElements() {
    NDArray source = NDArray.arange(3);
    long versioned = DLPack.export(source);
    long legacy = DLPack.exportLegacy(source);
    source.close();
    try (NDArray first = DLPack.adopt(versioned);
        NDArray second = DLPack.adoptLegacy(legacy)) {
      first.setLong(new long[] {0}, 9);
      assertLongs(second, 9, 1, 2);
    }
  }

  @Test
  void dlpackHonoursReadOnly() {
    NDArray repeated = NDArray.ones(1).broadcastTo((1L << 32) + 1);
    NDArray adopted = DLPack.adopt(DLPack.export(repeated));
    assertEquals(repeated.shape(), adopted.shape());
    assertTrue(adopted.isReadOnly());
    assertThrows(ReadOnly.class, () -> DLPack.exportLegacy(repeated));
    assertThrows(InvalidArgument.class, () -> DLPack.adopt(0));
  }
}
