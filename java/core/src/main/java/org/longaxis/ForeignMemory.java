package org.longaxis;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Makes arrays over memory that is not the library's, with the checks that it cannot make. */
final class ForeignMemory {
  private ForeignMemory() {}

  static NDArray wrap(ByteBuffer buffer, DType dtype, Shape shape) {
    ByteBuffer rest = buffer.slice();
    if (!rest.isDirect()) {
      throw new LongaxisException.InvalidArgument("wrap: the buffer is not direct; of() copies it");
    }
    if (dtype.itemBytes() > 1 && buffer.order() != ByteOrder.LITTLE_ENDIAN) {
      throw new LongaxisException.InvalidArgument("wrap: the buffer's order must be LITTLE_ENDIAN");
    }
    int bytes = rest.remaining();
    if (bytes % dtype.itemBytes() != 0 || bytes / dtype.itemBytes() != shape.size()) {
      throw new LongaxisException.InvalidArgument(
          "wrap: the buffer has %d bytes left, which is not shape %s of %s"
              .formatted(bytes, shape, dtype));
    }
    Runnable holdBuffer = () -> Reference.reachabilityFence(rest);
    long address = CApi.buffer_address(rest);
    return wrap(address, dtype, shape, null, Device.CPU, rest.isReadOnly(), holdBuffer);
  }

  /** Null strides mean row-major. */
  static NDArray wrap(
      long address,
      DType dtype,
      Shape shape,
      long[] strides,
      Device device,
      boolean readOnly,
      Runnable onRelease) {
    if (strides != null && strides.length != shape.rank()) {
      throw new LongaxisException.InvalidArgument(
          "wrap: there are %d strides for shape %s".formatted(strides.length, shape));
    }
    Objects.requireNonNull(onRelease, "onRelease");
    return new NDArray(
        CApi.lx_wrap(address, dtype, shape.toArray(), strides, device.bits(), readOnly, onRelease));
  }
}
