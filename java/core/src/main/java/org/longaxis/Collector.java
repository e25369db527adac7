package org.longaxis;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Runs the garbage collector for the sake of native memory, which the JVM does not see. */
final class Collector {
  private static final int STEPS_IN_BUDGET = 16;

  /** Far below the 65,530 mappings that Linux allows a process. */
  private static final int FILES_BETWEEN_COLLECTIONS = 8192;

  private static final AtomicInteger filesOpened = new AtomicInteger();

  /** The fewest live bytes seen since the last collection. A lost update only shifts the next. */
  private static volatile long lowWater;

  private Collector() {}

  /** Makes a call that may take memory. A refused one has changed nothing, and can be repeated. */
  static <T> T allocating(Supplier<T> call) {
    if (hasGrown()) {
      collect();
    }
    try {
      return call.get();
    } catch (LongaxisException.OutOfMemory refusal) {
      collect();
      return call.get();
    }
  }

  /** The same for an operator, whose only I/O failure is that of a full spill directory. */
  static <T> T computing(Supplier<T> call) {
    try {
      return allocating(call);
    } catch (LongaxisException.IoFailure refusal) {
      collect();
      return call.get();
    }
  }

  /** The same for a call that may map a file, which live bytes do not show. */
  static <T> T opening(Supplier<T> call) {
    if (filesOpened.incrementAndGet() >= FILES_BETWEEN_COLLECTIONS) {
      collect();
    }
    return allocating(call);
  }

  /** Asked before a call, so that a program which closes its temporaries never pays. */
  private static boolean hasGrown() {
    long live = CApi.lx_live_bytes();
    long low = lowWater;
    if (live < low) {
      lowWater = live;
    }
    long growth = live - low;
    return growth > low / 2 && growth > CApi.lx_memory_limit() / STEPS_IN_BUDGET;
  }

  private static void collect() {
    System.gc();
    Handle.releaseUnreachable();
    lowWater = CApi.lx_live_bytes();
    filesOpened.set(0);
  }
}
