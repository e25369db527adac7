package org.longaxis;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A type of buffer, with what NIO's classes all have but do not share. */
record Carrier<B extends Buffer>(
    Class<B> type, DType dtype, Function<ByteBuffer, B> view, BiConsumer<B, B> put) {
  private static final Carrier<?>[] ALL = {
    new Carrier<>(ByteBuffer.class, DType.INT8, ByteBuffer::slice, ByteBuffer::put),
    new Carrier<>(ShortBuffer.class, DType.INT16, ByteBuffer::asShortBuffer, ShortBuffer::put),
    new Carrier<>(IntBuffer.class, DType.INT32, ByteBuffer::asIntBuffer, IntBuffer::put),
    new Carrier<>(LongBuffer.class, DType.INT64, ByteBuffer::asLongBuffer, LongBuffer::put),
    new Carrier<>(FloatBuffer.class, DType.FLOAT32, ByteBuffer::asFloatBuffer, FloatBuffer::put),
    new Carrier<>(DoubleBuffer.class, DType.FLOAT64, ByteBuffer::asDoubleBuffer, DoubleBuffer::put)
  };

  static Carrier<?> of(Buffer buffer) {
    Objects.requireNonNull(buffer, "buffer");
    for (Carrier<?> carrier : ALL) {
      if (carrier.type.isInstance(buffer)) {
        return carrier;
      }
    }
    throw new LongaxisException.InvalidArgument("a CharBuffer holds no numbers");
  }

  /** The integers that carry the bits of a dtype. */
  static Carrier<?> ofBits(DType dtype) {
    return ALL[Integer.numberOfTrailingZeros(dtype.itemBytes())];
  }

  /** Moves all that remains of {@code from}. Both buffers are of this type. */
  void copy(Buffer from, Buffer to) {
    put.accept(type.cast(to), type.cast(from));
  }
}
