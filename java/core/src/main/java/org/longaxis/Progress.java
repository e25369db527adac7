package org.longaxis;

import java.util.Objects;
import java.util.function.Supplier;

/** Follows long calls. To cancel one, interrupt its thread, or throw from a listener. */
public final class Progress {
  private static final ThreadLocal<Listener> LISTENER = new ThreadLocal<>();

  private Progress() {}

  /** Hears from a long call about every 20 ms, on the calling thread. It may use the library. */
  @FunctionalInterface
  public interface Listener {
    /**
     * Takes a report. What it throws ends the call, and reaches the caller.
     *
     * @param operation the name of the call, such as {@code sum}
     * @param fraction an estimate, from 0 to 1, that never falls within one call
     */
    void onProgress(String operation, double fraction);
  }

  /**
   * Runs some work, whose calls on this thread report to a listener.
   *
   * @param <T> the type of the result
   * @param listener who hears
   * @param work what to run
   * @return what the work returns
   */
  public static <T> T watch(Listener listener, Supplier<T> work) {
    Listener earlier = LISTENER.get();
    LISTENER.set(Objects.requireNonNull(listener, "listener"));
    try {
      return work.get();
    } finally {
      LISTENER.set(earlier);
    }
  }

  /**
   * Runs some work that has no result, whose calls on this thread report to a listener.
   *
   * @param listener who hears
   * @param work what to run
   */
  public static void watch(Listener listener, Runnable work) {
    watch(
        listener,
        () -> {
          work.run();
          return null;
        });
  }

  /** Called in the midst of a long call, which it cancels by throwing. */
  static void report(String operation, double fraction) {
    Listener listener = LISTENER.get();
    if (listener != null) {
      tell(listener, operation, fraction);
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new LongaxisException.Cancelled(operation + ": the thread was interrupted");
    }
  }

  /** The listener's own calls must not report to it. */
  private static void tell(Listener listener, String operation, double fraction) {
    LISTENER.set(null);
    try {
      listener.onProgress(operation, fraction);
    } catch (LongaxisException refusal) {
      refusal.cameFromListener = true;
      throw refusal;
    } finally {
      LISTENER.set(listener);
    }
  }
}
