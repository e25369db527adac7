package org.longaxis;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Runs the garbage collector for the sake of native memory, which the JVM does not see. */
final class Collector {
  private static final int STEPS_IN_BUDGET = 16;

  /** Far below the 65,530 mappings that Linux allows a process. */
  private static final int MAPPINGS_BETWEEN_COLLECTIONS = 8192;

  /** A writable one also keeps two descriptors, of which a process may have only 1,024. */
  private static final int WRITABLE_MAPPING_COST = 64;

  private static final AtomicInteger mappingCosts = new AtomicInteger();

  // In bytes held. A lost update only shifts the next collection.
  private static volatile long baseline = Long.MAX_VALUE;
  private static volatile long trigger = Long.MAX_VALUE;

  /** False after a collection in vain: a program that closes its arrays pays once for each peak. */
  private static volatile boolean baselineFalls = true;

  private Collector() {}

  /** Makes a call that may take memory. A refused one has changed nothing, and can be repeated. */
  static <T> T allocating(Supplier<T> call) {
    if (hasGrown()) {
      collectIfStillGrown();
    }
    try {
      return call.get();
    } catch (LongaxisException.OutOfMemory refusal) {
      if (refusal.cameFromListener) {
        throw refusal;
      }
      collect();
      return call.get();
    }
  }

  /** The same for a call that writes a file. */
  static void saving(Path path, Runnable call) {
    Supplier<Void> save =
        () -> {
          call.run();
          return null;
        };
    allocating(() -> replacing(path, save));
  }

  /** Makes a call that replaces a file, which a dropped array may still map for writing. */
  static <T> T replacing(Path path, Supplier<T> call) {
    try {
      return call.get();
    } catch (LongaxisException.IoFailure refusal) {
      if (refusal.cameFromListener || !Files.exists(path)) {
        throw refusal;
      }
      collect();
      return call.get();
    }
  }

  /** Makes a call that opens a file, whose mapping the bytes held do not show. */
  static <T> T opening(LoadMode mode, Supplier<T> call) {
    int cost = mode == LoadMode.COPY ? 0 : mode == LoadMode.MAP ? 1 : WRITABLE_MAPPING_COST;
    if (mappingCosts.addAndGet(cost) >= MAPPINGS_BETWEEN_COLLECTIONS) {
      collect();
    }
    return allocating(call);
  }

  /** Counts growth from now on, and against the present budget. */
  static void restart() {
    baselineFalls = true;
    countFrom(bytesHeld());
  }

  private static long bytesHeld() {
    return CApi.lx_live_bytes() + CApi.lx_spilled_bytes();
  }

  private static boolean hasGrown() {
    long held = bytesHeld();
    if (held < baseline && baselineFalls) {
      countFrom(held);
    }
    return held > trigger;
  }

  /** Growth by half is allowed, or half the way to the budget if that is nearer. */
  private static void countFrom(long held) {
    long budget = CApi.lx_memory_limit();
    baseline = held;
    trigger = held + Math.max(budget / STEPS_IN_BUDGET, Math.min(held, budget - held) / 2);
  }

  /** One collection serves the threads that saw the same growth, and they wait for it. */
  private static synchronized void collectIfStillGrown() {
    if (hasGrown()) {
      collect();
    }
  }

  private static synchronized void collect() {
    long before = bytesHeld();
    System.gc();
    Handle.releaseUnreachable();
    CApi.lx_reclaim_memory();
    long after = bytesHeld();
    baselineFalls = before - after > after - baseline;
    countFrom(after);
    mappingCosts.set(0);
  }
}
