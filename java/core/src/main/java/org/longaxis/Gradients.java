package org.longaxis;

import java.util.function.Supplier;

/**
 * Decides what is recorded for {@code grad}. At first, a thread records every call on an array that
 * came from {@code track}, or was computed from one.
 *
 * <pre>{@code
 * NDArray w = NDArray.ones(3).track();
 * NDArray slope = w.multiply(w).sum().grad(w).get(0);
 * Gradients.noGrad(() -> w.subtractInPlace(slope.multiply(0.1)));
 * }</pre>
 */
public final class Gradients {
  private static final ThreadLocal<Boolean> RECORDING = ThreadLocal.withInitial(() -> true);

  private Gradients() {}

  /** {@return whether this thread records, as it does outside {@code noGrad}} */
  public static boolean isRecording() {
    return RECORDING.get();
  }

  /**
   * Runs some work, whose calls on this thread are not recorded, and so give untracked results.
   *
   * @param <T> the type of the result
   * @param work what to run
   * @return what the work returns
   */
  public static <T> T noGrad(Supplier<T> work) {
    boolean earlier = isRecording();
    RECORDING.set(false);
    try {
      return work.get();
    } finally {
      RECORDING.set(earlier);
    }
  }

  /**
   * Runs some work that has no result, whose calls on this thread are not recorded.
   *
   * @param work what to run
   */
  public static void noGrad(Runnable work) {
    noGrad(
        () -> {
          work.run();
          return null;
        });
  }
}
