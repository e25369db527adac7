package org.longaxis;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The duty to release one lx_array. It does not keep its array reachable, so the array can be
 * collected while a scope still lists the handle. The library checks every handle, and a running
 * call holds its operands, which is why a release may race any call.
 */
final class Handle extends PhantomReference<NDArray> {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Handle> OPEN = ConcurrentHashMap.newKeySet();

  private final long value;
  private final Cleaner.Cleanable cleanable;
  private volatile boolean released;

  /** The scope that will close this, or null. Only that scope's thread changes it. */
  Scope owner;

  Handle(NDArray array, long value) {
    super(array, null);
    this.value = value;
    OPEN.add(this);
    cleanable = CLEANER.register(array, this::release);
  }

  /** Releases what the garbage collector has found, without waiting for the Cleaner to. */
  static void releaseUnreachable() {
    for (Handle handle : OPEN) {
      if (handle.refersTo(null)) {
        handle.release();
      }
    }
  }

  static int openCount() {
    return OPEN.size();
  }

  long value() {
    if (released) {
      throw new LongaxisException.Closed("the array is closed; keep() saves one from its scope");
    }
    return value;
  }

  boolean isReleased() {
    return released;
  }

  void close() {
    cleanable.clean();
    // That returns at once if another thread got there first, perhaps before the release.
    if (!released) {
      release();
    }
  }

  /** Synchronized so that whoever comes second also returns only when the memory is free. */
  private synchronized void release() {
    if (!released) {
      released = true;
      CApi.lx_release(value);
      OPEN.remove(this);
    }
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  /** Cheaper than a first identity hash. */
  @Override
  public int hashCode() {
    return Long.hashCode(value);
  }
}
