package org.longaxis;

import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Moves elements between arrays and Java's memory. They pass through a direct buffer that fits the
 * cache, so native code never holds the heap still, and NIO checks every access to the user's side.
 */
final class Transfer {
  private static final int STAGE_BYTES = 256 << 10;
  private static final long NANOS_BETWEEN_REPORTS = 20_000_000;

  /** Some JVMs keep the last few indices for a header. */
  private static final int LONGEST_JAVA_ARRAY = Integer.MAX_VALUE - 8;

  private static final Queue<ByteBuffer> IDLE_STAGES = new ArrayBlockingQueue<>(64);

  private Transfer() {}

  /** The length of the Java array that holds all of x. */
  static int lengthFor(NDArray x) {
    long size = x.size();
    if (size > LONGEST_JAVA_ARRAY) {
      throw new LongaxisException.Overflow(
          "the array has %d elements, but a Java array holds at most %d; read it in chunks"
              .formatted(size, LONGEST_JAVA_ARRAY));
    }
    return (int) size;
  }

  static void read(NDArray x, long offset, Buffer into) {
    Carrier<?> carrier = Carrier.of(into);
    if (into.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    if (into instanceof ByteBuffer bytes) {
      Carrier<?> bits = Carrier.ofBits(x.dtype());
      readAs(x.dtype(), x, offset, bits, elementsOf(bytes, x.dtype()));
      bytes.position(bytes.limit());
    } else {
      readAs(carrier.dtype(), x, offset, carrier, into);
    }
  }

  static void read(NDArray x, long offset, byte[] into) {
    ByteBuffer bytes = ByteBuffer.wrap(into);
    readAs(byteDType(x), x, offset, Carrier.of(bytes), bytes);
  }

  static void read(NDArray x, long offset, boolean[] into) {
    requireDType("read", x, DType.BOOL);
    inPieces(
        "read",
        x,
        offset,
        into.length,
        (stage, address, done, count) -> {
          CApi.lx_read(x, Order.ROW_MAJOR, offset + done, count, address);
          for (int i = 0; i < count; i++) {
            into[done + i] = stage.get(i) != 0;
          }
        });
  }

  static void write(NDArray x, long offset, Buffer from) {
    Carrier<?> carrier = Carrier.of(from);
    if (from instanceof ByteBuffer bytes) {
      writeBits(x, offset, Carrier.ofBits(x.dtype()), elementsOf(bytes, x.dtype()));
    } else {
      requireDType("write", x, carrier.dtype());
      writeBits(x, offset, carrier, from);
    }
    from.position(from.limit());
  }

  static void write(NDArray x, long offset, byte[] from) {
    requireDType("write", x, byteDType(x));
    write(x, offset, ByteBuffer.wrap(from));
  }

  static void write(NDArray x, long offset, boolean[] from) {
    requireDType("write", x, DType.BOOL);
    inPieces(
        "write",
        x,
        offset,
        from.length,
        (stage, address, done, count) -> {
          for (int i = 0; i < count; i++) {
            stage.put(i, (byte) (from[done + i] ? 1 : 0));
          }
          CApi.lx_write(x, Order.ROW_MAJOR, offset + done, count, address);
        });
  }

  private static void readAs(DType dtype, NDArray x, long offset, Carrier<?> carrier, Buffer into) {
    boolean converts = dtype != x.dtype();
    if (converts && !mayHold(dtype, x.dtype())) {
      throw new LongaxisException.InvalidArgument(
          "read: %s cannot hold every %s; convert with astype first".formatted(dtype, x.dtype()));
    }
    Buffer rest = into.slice(); // so that a failure leaves the position where it was
    inPieces(
        "read",
        x,
        offset,
        into.remaining(),
        (stage, address, done, count) -> {
          CApi.lx_read(x, Order.ROW_MAJOR, offset + done, count, address);
          if (converts) {
            convert(address, count, x.dtype(), dtype, offset + done);
          }
          carrier.copy(carrier.view().apply(stage).limit(count), rest);
        });
    into.position(into.limit());
  }

  private static void writeBits(NDArray x, long offset, Carrier<?> carrier, Buffer from) {
    inPieces(
        "write",
        x,
        offset,
        from.remaining(),
        (stage, address, done, count) -> {
          carrier.copy(from.slice(from.position() + done, count), carrier.view().apply(stage));
          CApi.lx_write(x, Order.ROW_MAJOR, offset + done, count, address);
        });
  }

  /** Floats are judged by their type, and integers later, by their values. */
  private static boolean mayHold(DType wanted, DType held) {
    return wanted.isFloat() ? held.itemBytes() < wanted.itemBytes() : !held.isFloat();
  }

  /** Converts the elements in a stage, the first of which is at {@code offset} of its array. */
  @SuppressWarnings("try")
  private static void convert(long address, int count, DType from, DType to, long offset) {
    try (Scope scope = Scope.open()) {
      NDArray original = NDArray.wrap(address, from, Shape.of(count), () -> {});
      NDArray converted = original.astype(to);
      if (!to.isFloat()) {
        NDArray changed = converted.notEqual(original);
        if (changed.any().getBoolean()) {
          long first = changed.argmax().getLong();
          throw new LongaxisException.Overflow(
              "read: element %d is %s, which %s cannot hold"
                  .formatted(offset + first, original.getBigInteger(first), to));
        }
      }
      CApi.lx_read(converted, Order.ROW_MAJOR, 0, count, address);
    }
  }

  /** Java has no other type for unsigned bytes, so a byte[] carries their bits. */
  private static DType byteDType(NDArray x) {
    return x.dtype() == DType.UINT8 ? DType.UINT8 : DType.INT8;
  }

  private static Buffer elementsOf(ByteBuffer bytes, DType dtype) {
    if (bytes.remaining() % dtype.itemBytes() != 0) {
      throw new LongaxisException.InvalidArgument(
          "the buffer has %d bytes left, but each %s takes %d"
              .formatted(bytes.remaining(), dtype, dtype.itemBytes()));
    }
    return Carrier.ofBits(dtype).view().apply(bytes);
  }

  private static void requireDType(String operation, NDArray x, DType dtype) {
    if (x.dtype() != dtype) {
      throw new LongaxisException.InvalidArgument(
          "%s: the array holds %s, but the Java values are %s; convert with astype"
              .formatted(operation, x.dtype(), dtype));
    }
  }

  private interface Piece {
    void move(ByteBuffer stage, long address, int done, int count);
  }

  private static void inPieces(String operation, NDArray x, long offset, int total, Piece piece) {
    if (offset < 0 || total > x.size() - offset) {
      throw new LongaxisException.OutOfRange(
          "%s: offset is %d and count is %d, but the array has %d elements"
              .formatted(operation, offset, total, x.size()));
    }
    ByteBuffer stage = takeStage();
    try {
      long address = CApi.buffer_address(stage);
      long reported = System.nanoTime();
      for (int done = 0; done < total; ) {
        int count = Math.min(total - done, STAGE_BYTES / Long.BYTES);
        piece.move(stage, address, done, count);
        done += count;
        if (done < total && System.nanoTime() - reported >= NANOS_BETWEEN_REPORTS) {
          Progress.report(operation, (double) done / total);
          reported = System.nanoTime();
        }
      }
    } finally {
      IDLE_STAGES.offer(stage);
      Reference.reachabilityFence(stage);
    }
  }

  private static ByteBuffer takeStage() {
    ByteBuffer idle = IDLE_STAGES.poll();
    return idle != null
        ? idle
        : ByteBuffer.allocateDirect(STAGE_BYTES).order(ByteOrder.nativeOrder());
  }
}
