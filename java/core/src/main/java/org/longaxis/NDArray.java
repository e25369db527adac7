package org.longaxis;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.math.BigInteger;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.function.Consumer;

/**
 * An n-dimensional array outside the Java heap. Its operators are inherited from {@link Operators},
 * and {@link ArrayFiles} loads and saves it.
 *
 * <p><b>Lifetime.</b> An array is freed by {@link #close}, by its {@link Scope}, or at the latest
 * by the garbage collector. A view is an array in its own right, and keeps the elements alive.
 *
 * <p><b>Copies out</b> are exact, or throw. Integers go to any integer type that holds their
 * values, and any dtype goes to a floating-point type that is wider. For the rest there is {@code
 * astype}. The buffer of a copy, in or out, must not share memory with the array.
 *
 * <p><b>Threads.</b> Any thread may use or close an array at any time. Writing elements while
 * another thread uses the same ones is a data race.
 *
 * <p><b>Serialization</b> copies the dtype, the shape and the elements. What is read back is a
 * row-major array on the CPU, and belongs to no scope.
 */
public final class NDArray extends Operators implements AutoCloseable, Serializable {
  private static final long serialVersionUID = 1;

  final transient Handle handle;

  /** Takes over an lx_array. */
  NDArray(long value) {
    handle = new Handle(this, value);
    Scope scope = Scope.current();
    if (scope != null) {
      scope.own(handle);
    }
  }

  // ---- Arrays from Java's memory ----

  /**
   * {@return a one-dimensional bool array with a copy of some values}
   *
   * @param values the elements
   */
  public static NDArray of(boolean[] values) {
    return of(values, Shape.of(values.length));
  }

  /**
   * {@return a bool array with a copy of some values}
   *
   * @param values the elements, in row-major order
   * @param shape a shape of as many elements
   */
  public static NDArray of(boolean[] values, Shape shape) {
    return filled(DType.BOOL, shape, values.length, x -> x.write(0, values));
  }

  /**
   * {@return a one-dimensional int8 array with a copy of some values}
   *
   * @param values the elements
   */
  public static NDArray of(byte[] values) {
    return of(values, Shape.of(values.length));
  }

  /**
   * {@return an int8 array with a copy of some values}
   *
   * @param values the elements, in row-major order
   * @param shape a shape of as many elements
   */
  public static NDArray of(byte[] values, Shape shape) {
    return filled(DType.INT8, shape, values.length, x -> x.write(0, values));
  }

  /**
   * {@return a one-dimensional int16 array with a copy of some values}
   *
   * @param values the elements
   */
  public static NDArray of(short[] values) {
    return of(values, Shape.of(values.length));
  }

  /**
   * {@return an int16 array with a copy of some values}
   *
   * @param values the elements, in row-major order
   * @param shape a shape of as many elements
   */
  public static NDArray of(short[] values, Shape shape) {
    return filled(DType.INT16, shape, values.length, x -> x.write(0, values));
  }

  /**
   * {@return a one-dimensional int32 array with a copy of some values}
   *
   * @param values the elements
   */
  public static NDArray of(int[] values) {
    return of(values, Shape.of(values.length));
  }

  /**
   * {@return an int32 array with a copy of some values}
   *
   * @param values the elements, in row-major order
   * @param shape a shape of as many elements
   */
  public static NDArray of(int[] values, Shape shape) {
    return filled(DType.INT32, shape, values.length, x -> x.write(0, values));
  }

  /**
   * {@return a one-dimensional int64 array with a copy of some values}
   *
   * @param values the elements
   */
  public static NDArray of(long[] values) {
    return of(values, Shape.of(values.length));
  }

  /**
   * {@return an int64 array with a copy of some values}
   *
   * @param values the elements, in row-major order
   * @param shape a shape of as many elements
   */
  public static NDArray of(long[] values, Shape shape) {
    return filled(DType.INT64, shape, values.length, x -> x.write(0, values));
  }

  /**
   * {@return a one-dimensional float32 array with a copy of some values}
   *
   * @param values the elements
   */
  public static NDArray of(float[] values) {
    return of(values, Shape.of(values.length));
  }

  /**
   * {@return a float32 array with a copy of some values}
   *
   * @param values the elements, in row-major order
   * @param shape a shape of as many elements
   */
  public static NDArray of(float[] values, Shape shape) {
    return filled(DType.FLOAT32, shape, values.length, x -> x.write(0, values));
  }

  /**
   * {@return a one-dimensional float64 array with a copy of some values}
   *
   * @param values the elements
   */
  public static NDArray of(double[] values) {
    return of(values, Shape.of(values.length));
  }

  /**
   * {@return a float64 array with a copy of some values}
   *
   * @param values the elements, in row-major order
   * @param shape a shape of as many elements
   */
  public static NDArray of(double[] values, Shape shape) {
    return filled(DType.FLOAT64, shape, values.length, x -> x.write(0, values));
  }

  /**
   * {@return an array with a copy of what remains in a buffer, which is used up}
   *
   * @param values the elements, as {@link #write(long, Buffer)} takes them
   * @param dtype that of the buffer's type, or any for a {@code ByteBuffer}
   * @param shape a shape of as many elements
   */
  public static NDArray of(Buffer values, DType dtype, Shape shape) {
    int count = values.remaining() / (values instanceof ByteBuffer ? dtype.itemBytes() : 1);
    return filled(dtype, shape, count, x -> x.write(0, values));
  }

  /**
   * {@return an array that shares the memory of a buffer, and is read-only if that is} It keeps
   * the buffer alive, but cannot stop an {@code Arena} from being closed under it.
   *
   * @param buffer direct, and little-endian unless elements are single bytes
   * @param dtype the type of the elements
   * @param shape a row-major shape that fills what remains in the buffer
   */
  public static NDArray wrap(ByteBuffer buffer, DType dtype, Shape shape) {
    return ForeignMemory.wrap(buffer, dtype, shape);
  }

  /**
   * {@return a row-major array over host memory, such as a {@code MemorySegment}'s} Nothing can
   * check the address: a wrong one ends the process.
   *
   * @param address that of the first element
   * @param dtype the type of the elements
   * @param shape the extents
   * @param onRelease runs once, on any thread, when the last view is gone. It must not wait for a
   *     thread that uses the library, and what it throws is lost.
   */
  public static NDArray wrap(long address, DType dtype, Shape shape, Runnable onRelease) {
    return ForeignMemory.wrap(address, dtype, shape, null, Device.CPU, false, onRelease);
  }

  /**
   * {@return an array over memory of any layout} Nothing can check the address: a wrong one ends
   * the process.
   *
   * @param address that of element (0, ..., 0)
   * @param dtype the type of the elements
   * @param shape the extents
   * @param strides for each axis, the distance between neighbours, in elements
   * @param device where the memory is
   * @param readOnly whether to refuse writes
   * @param onRelease runs once, on any thread, when the last view is gone. It must not wait for a
   *     thread that uses the library, and what it throws is lost.
   */
  public static NDArray wrap(
      long address,
      DType dtype,
      Shape shape,
      long[] strides,
      Device device,
      boolean readOnly,
      Runnable onRelease) {
    requireNonNull(strides, "strides");
    return ForeignMemory.wrap(address, dtype, shape, strides, device, readOnly, onRelease);
  }

  // ---- What it is ----

  /** {@return the extent of each axis} */
  public Shape shape() {
    long[] extents = new long[rank()];
    CApi.lx_array_shape(this, extents);
    return Shape.of(extents);
  }

  /** {@return the number of axes} */
  public int rank() {
    return Math.toIntExact(CApi.lx_array_rank(this));
  }

  /** {@return the number of elements} */
  public long size() {
    return CApi.lx_array_size(this);
  }

  /** {@return the type of the elements} */
  public DType dtype() {
    return DType.values()[CApi.lx_array_dtype(this)];
  }

  /** {@return where the elements are} */
  public Device device() {
    return Device.ofBits(CApi.lx_array_device(this));
  }

  /** {@return whether writes are refused, as by a broadcast or a file mapped for reading} */
  public boolean isReadOnly() {
    return CApi.lx_array_read_only(this);
  }

  /** {@return whether this came from {@code track}, or was recorded: see {@link Gradients}} */
  public boolean isTracked() {
    return CApi.lx_array_tracked(this);
  }

  /** {@return for each axis, the distance between neighbours in memory, in elements} */
  public long[] strides() {
    long[] strides = new long[rank()];
    CApi.lx_array_strides(this, strides);
    return strides;
  }

  /**
   * {@return whether the elements fill the {@link #byteSize} bytes from {@link #address} on}
   *
   * @param order the order in which they must lie
   */
  public boolean isContiguous(Order order) {
    boolean rowMajor = requireNonNull(order, "order") == Order.ROW_MAJOR;
    long[] extents = shape().toArray();
    long[] strides = strides();
    long expected = 1;
    for (int i = 0; i < extents.length; i++) {
      int axis = rowMajor ? extents.length - 1 - i : i;
      if (extents[axis] != 1 && strides[axis] != expected) {
        return size() == 0;
      }
      expected *= extents[axis];
    }
    return true;
  }

  /**
   * {@return the address of element (0, ..., 0)} It is valid while this array, or a view of it, is
   * open and reachable. See {@link #isContiguous} before making a {@code MemorySegment} of it.
   */
  public long address() {
    return CApi.lx_data(this);
  }

  /** {@return the size of all the elements, in bytes} */
  public long byteSize() {
    return size() * dtype().itemBytes();
  }

  /** {@return the elements as NumPy prints them: only the ends of each axis, if there are many} */
  @Override
  public String toString() {
    try {
      return CApi.lx_array_text(this);
    } catch (LongaxisException.Closed closed) {
      return "(closed)";
    }
  }

  // ---- One element ----

  /**
   * {@return whether one element is nonzero}
   *
   * @param index a position for each axis, counted from the end if negative
   */
  public boolean getBoolean(long... index) {
    return element(index).toBoolean();
  }

  /**
   * {@return one element, if a long holds it exactly}
   *
   * @param index a position for each axis, counted from the end if negative
   */
  public long getLong(long... index) {
    return element(index).toLong();
  }

  /**
   * {@return one element, if a double holds it exactly}
   *
   * @param index a position for each axis, counted from the end if negative
   */
  public double getDouble(long... index) {
    return element(index).toDouble();
  }

  /**
   * {@return one element, if it is whole, as any uint64 is}
   *
   * @param index a position for each axis, counted from the end if negative
   */
  public BigInteger getBigInteger(long... index) {
    return element(index).toBigInteger();
  }

  /**
   * Changes one element.
   *
   * @param index a position for each axis, counted from the end if negative
   * @param value stored as 1 or 0 in a numeric array
   */
  public void setBoolean(long[] index, boolean value) {
    setElement(index, value);
  }

  /**
   * Changes one element.
   *
   * @param index a position for each axis, counted from the end if negative
   * @param value a value that the dtype holds, or one to round if that is a float
   */
  public void setLong(long[] index, long value) {
    setElement(index, value);
  }

  /**
   * Changes one element.
   *
   * @param index a position for each axis, counted from the end if negative
   * @param value a value that the dtype holds, or one to round if that is a float
   */
  public void setDouble(long[] index, double value) {
    setElement(index, value);
  }

  /**
   * Changes one element.
   *
   * @param index a position for each axis, counted from the end if negative
   * @param value a value that the dtype holds, or one to round if that is a float
   */
  public void setBigInteger(long[] index, BigInteger value) {
    setElement(index, requireNonNull(value, "value"));
  }

  // ---- Many elements ----

  /** {@return the elements of a bool array, in row-major order} */
  public boolean[] toBooleanArray() {
    boolean[] values = new boolean[Transfer.lengthFor(this)];
    read(0, values);
    return values;
  }

  /** {@return the elements, or for uint8 their bits, in row-major order} */
  public byte[] toByteArray() {
    byte[] values = new byte[Transfer.lengthFor(this)];
    read(0, values);
    return values;
  }

  /** {@return the elements, in row-major order} */
  public short[] toShortArray() {
    short[] values = new short[Transfer.lengthFor(this)];
    read(0, values);
    return values;
  }

  /** {@return the elements, in row-major order} */
  public int[] toIntArray() {
    int[] values = new int[Transfer.lengthFor(this)];
    read(0, values);
    return values;
  }

  /** {@return the elements, in row-major order} */
  public long[] toLongArray() {
    long[] values = new long[Transfer.lengthFor(this)];
    read(0, values);
    return values;
  }

  /** {@return the elements, in row-major order} */
  public float[] toFloatArray() {
    float[] values = new float[Transfer.lengthFor(this)];
    read(0, values);
    return values;
  }

  /** {@return the elements, in row-major order} */
  public double[] toDoubleArray() {
    double[] values = new double[Transfer.lengthFor(this)];
    read(0, values);
    return values;
  }

  /**
   * Copies elements out.
   *
   * @param offset the row-major position of the first
   * @param into the Java array to fill
   */
  public void read(long offset, boolean[] into) {
    Transfer.read(this, offset, into);
  }

  /**
   * Copies elements out, or for uint8 their bits.
   *
   * @param offset the row-major position of the first
   * @param into the Java array to fill
   */
  public void read(long offset, byte[] into) {
    Transfer.read(this, offset, into);
  }

  /**
   * Copies elements out.
   *
   * @param offset the row-major position of the first
   * @param into the Java array to fill
   */
  public void read(long offset, short[] into) {
    Transfer.read(this, offset, ShortBuffer.wrap(into));
  }

  /**
   * Copies elements out.
   *
   * @param offset the row-major position of the first
   * @param into the Java array to fill
   */
  public void read(long offset, int[] into) {
    Transfer.read(this, offset, IntBuffer.wrap(into));
  }

  /**
   * Copies elements out.
   *
   * @param offset the row-major position of the first
   * @param into the Java array to fill
   */
  public void read(long offset, long[] into) {
    Transfer.read(this, offset, LongBuffer.wrap(into));
  }

  /**
   * Copies elements out.
   *
   * @param offset the row-major position of the first
   * @param into the Java array to fill
   */
  public void read(long offset, float[] into) {
    Transfer.read(this, offset, FloatBuffer.wrap(into));
  }

  /**
   * Copies elements out.
   *
   * @param offset the row-major position of the first
   * @param into the Java array to fill
   */
  public void read(long offset, double[] into) {
    Transfer.read(this, offset, DoubleBuffer.wrap(into));
  }

  /**
   * Copies elements out, to fill what remains of a buffer. A {@code ByteBuffer} gets the bytes of
   * any dtype, in its own byte order.
   *
   * @param offset the row-major position of the first
   * @param into the buffer, whose position advances to its limit
   */
  public void read(long offset, Buffer into) {
    Transfer.read(this, offset, into);
  }

  /**
   * Copies elements into a bool array.
   *
   * @param offset the row-major position of the first
   * @param from the values
   */
  public void write(long offset, boolean[] from) {
    Transfer.write(this, offset, from);
  }

  /**
   * Copies elements into an int8 array, or their bits into a uint8 one.
   *
   * @param offset the row-major position of the first
   * @param from the values
   */
  public void write(long offset, byte[] from) {
    Transfer.write(this, offset, from);
  }

  /**
   * Copies elements into an int16 array.
   *
   * @param offset the row-major position of the first
   * @param from the values
   */
  public void write(long offset, short[] from) {
    Transfer.write(this, offset, ShortBuffer.wrap(from));
  }

  /**
   * Copies elements into an int32 array.
   *
   * @param offset the row-major position of the first
   * @param from the values
   */
  public void write(long offset, int[] from) {
    Transfer.write(this, offset, IntBuffer.wrap(from));
  }

  /**
   * Copies elements into an int64 array.
   *
   * @param offset the row-major position of the first
   * @param from the values
   */
  public void write(long offset, long[] from) {
    Transfer.write(this, offset, LongBuffer.wrap(from));
  }

  /**
   * Copies elements into a float32 array.
   *
   * @param offset the row-major position of the first
   * @param from the values
   */
  public void write(long offset, float[] from) {
    Transfer.write(this, offset, FloatBuffer.wrap(from));
  }

  /**
   * Copies elements into a float64 array.
   *
   * @param offset the row-major position of the first
   * @param from the values
   */
  public void write(long offset, double[] from) {
    Transfer.write(this, offset, DoubleBuffer.wrap(from));
  }

  /**
   * Copies in what remains of a buffer of this array's dtype. A {@code ByteBuffer} gives the bytes
   * of any dtype, in its own byte order.
   *
   * @param offset the row-major position of the first element to change
   * @param from the buffer, whose position advances to its limit
   */
  public void write(long offset, Buffer from) {
    Transfer.write(this, offset, from);
  }

  // ---- Lifetime ----

  /**
   * Lets this array outlive the thread's innermost scope, as {@link Scope#keep} does.
   *
   * @return this array
   */
  public NDArray keep() {
    Scope scope = Scope.current();
    return scope == null ? this : scope.keep(this);
  }

  /** {@return whether this array has been closed} */
  public boolean isClosed() {
    return handle.isReleased();
  }

  /** Frees the elements, once no view or running call needs them. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }

  long handle() {
    return handle.value();
  }

  /** {@return what a stream holds in place of this array} */
  private Object writeReplace() {
    return new SerialForm(this);
  }

  private Element element(long[] index) {
    return Element.of(this, requireNonNull(index, "index"));
  }

  private void setElement(long[] index, Object value) {
    CApi.lx_set(this, requireNonNull(index, "index"), Arguments.encode(value));
  }

  private static NDArray filled(DType dtype, Shape shape, int count, Consumer<NDArray> fill) {
    if (shape.size() != count) {
      throw new LongaxisException.InvalidArgument(
          "of: there are %d values, but shape %s takes %d".formatted(count, shape, shape.size()));
    }
    NDArray array = empty(shape, dtype);
    try {
      fill.accept(array);
      return array;
    } catch (RuntimeException failure) {
      array.close();
      throw failure;
    }
  }
}
