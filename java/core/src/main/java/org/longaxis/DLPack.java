package org.longaxis;

import java.util.Objects;

/**
 * Shares arrays with other libraries in this process, without a copy. A tensor is the address of a
 * {@code DLManagedTensorVersioned}, or in the legacy form of a {@code DLManagedTensor}. Nothing can
 * check an address: a wrong one ends the process. The producer of a CUDA tensor must have finished
 * its writes, or ordered them before {@link Device#stream}.
 */
public final class DLPack {
  private DLPack() {}

  /**
   * {@return a tensor that keeps the elements alive until its consumer calls its deleter}
   *
   * @param array the array to share
   */
  public static long export(NDArray array) {
    return export(array, 0);
  }

  /**
   * {@return a tensor that is ready for work queued on a CUDA stream}
   *
   * @param array the array to share
   * @param stream 0 on the CPU; on a GPU the consumer's, or -1 for no waiting
   */
  public static long export(NDArray array, long stream) {
    return CApi.lx_to_dlpack(Objects.requireNonNull(array, "array"), stream);
  }

  /**
   * {@return a legacy tensor}
   *
   * @param array the array to share, not read-only, since the legacy form cannot say so
   */
  public static long exportLegacy(NDArray array) {
    return exportLegacy(array, 0);
  }

  /**
   * {@return a legacy tensor that is ready for work queued on a CUDA stream}
   *
   * @param array the array to share, not read-only, since the legacy form cannot say so
   * @param stream 0 on the CPU; on a GPU the consumer's, or -1 for no waiting
   */
  public static long exportLegacy(NDArray array, long stream) {
    return CApi.lx_to_dlpack_legacy(Objects.requireNonNull(array, "array"), stream);
  }

  /**
   * {@return an array that owns a tensor, and will call its deleter}
   *
   * @param tensor one that nobody else consumes; it is still the caller's if this throws
   */
  public static NDArray adopt(long tensor) {
    return new NDArray(CApi.lx_from_dlpack(tensor));
  }

  /**
   * {@return an array that owns a legacy tensor, and will call its deleter}
   *
   * @param tensor one that nobody else consumes; it is still the caller's if this throws
   */
  public static NDArray adoptLegacy(long tensor) {
    return new NDArray(CApi.lx_from_dlpack_legacy(tensor));
  }
}
