package org.longaxis;

import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;

/**
 * Where an array's elements are.
 *
 * @param kind the CPU or a GPU
 * @param index which one of that kind, from 0
 */
public record Device(Kind kind, int index) implements Serializable {
  /** Main memory. */
  public static final Device CPU = new Device(Kind.CPU, 0);

  /** A kind of device. */
  public enum Kind {
    // In the order of lx_device_kind.
    /** The host. */
    CPU,
    /** An NVIDIA GPU, reached through the CUDA plug-in. */
    CUDA;

    /** {@return how many can be used: 0 if the plug-in, the driver or a GPU is missing} */
    public long count() {
      return CApi.lx_device_count(this);
    }
  }

  /**
   * A device at one moment. The CPU's figures are those of the memory budget.
   *
   * @param name what its maker calls it
   * @param totalBytes its memory
   * @param freeBytes the part that is not in use
   */
  public record Description(String name, long totalBytes, long freeBytes) {}

  /**
   * Names a device, which need not exist until it is used.
   *
   * @param kind the CPU or a GPU
   * @param index which one of that kind, from 0
   */
  public Device {
    Objects.requireNonNull(kind, "kind");
  }

  /**
   * {@return a CUDA device}
   *
   * @param index from 0
   */
  public static Device cuda(int index) {
    return new Device(Kind.CUDA, index);
  }

  /** {@return its name and memory} */
  public Description describe() {
    long[] total = {0};
    long[] free = {0};
    String name = CApi.lx_device_describe(bits(), total, free);
    return new Description(name, total[0], free[0]);
  }

  /** Waits for the work that is queued on this device. Calls that give elements wait anyway. */
  public void synchronize() {
    CApi.lx_synchronize(bits());
  }

  /** {@return the {@code cudaStream_t} on which work is queued, or 0 for the CPU} */
  public long stream() {
    return CApi.lx_device_stream(bits());
  }

  /** {@return {@code cpu}, or the like of {@code cuda:0}} */
  @Override
  public String toString() {
    return equals(CPU) ? "cpu" : kind.name().toLowerCase(Locale.ROOT) + ":" + index;
  }

  /** The two halves of an lx_device. */
  long bits() {
    return (long) index << Integer.SIZE | kind.ordinal();
  }

  static Device ofBits(long bits) {
    return new Device(Kind.values()[(int) bits], (int) (bits >> Integer.SIZE));
  }
}
