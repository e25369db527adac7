package org.longaxis;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Closes, when it is closed, every array that its thread made while it was the innermost scope.
 *
 * <pre>{@code
 * try (Scope scope = Scope.open()) {
 *   return scope.keep(x.subtract(x.mean()));
 * }
 * }</pre>
 *
 * <p>A scope belongs to the thread that opened it. Its arrays may be used by any thread.
 */
public final class Scope implements AutoCloseable {
  private static final ThreadLocal<Scope> INNERMOST = new ThreadLocal<>();
  private static final int FIRST_PRUNING = 64;

  private final Thread thread = Thread.currentThread();
  private final Scope outer = INNERMOST.get();
  private final List<Handle> handles = new ArrayList<>();
  private int nextPruning = FIRST_PRUNING;
  private boolean closed;

  private Scope() {}

  /** {@return a new scope, inside any that this thread has open} */
  public static Scope open() {
    Scope scope = new Scope();
    INNERMOST.set(scope);
    return scope;
  }

  /**
   * {@return the result of a computation, whose other arrays are closed}
   *
   * @param computation what to run in a scope of its own
   */
  public static NDArray compute(Supplier<NDArray> computation) {
    try (Scope scope = open()) {
      return scope.keep(computation.get());
    }
  }

  /**
   * Lets an array outlive this scope, by handing it to the enclosing one, or to the caller if there
   * is none. An array from outside this scope stays as it is.
   *
   * @param array the array to keep
   * @return that array
   */
  public NDArray keep(NDArray array) {
    Handle handle = Objects.requireNonNull(array, "array").handle;
    checkThread();
    if (closed) {
      throw new IllegalStateException("the scope is closed");
    }
    if (encloses(handle.owner)) {
      handle.owner = null;
      if (outer != null) {
        outer.own(handle);
      }
    }
    return array;
  }

  /** Closes its arrays, and any scope still open inside it. Closing again does nothing. */
  @Override
  public void close() {
    checkThread();
    while (!closed) {
      INNERMOST.get().leave();
    }
  }

  /** This thread's innermost scope, or null. */
  static Scope current() {
    return INNERMOST.get();
  }

  void own(Handle handle) {
    // A scope around a long loop would otherwise list every array that it has ever seen.
    if (handles.size() >= nextPruning) {
      handles.removeIf(each -> each.isReleased() || each.owner != this);
      nextPruning = Math.max(FIRST_PRUNING, 2 * handles.size());
    }
    handle.owner = this;
    handles.add(handle);
  }

  private boolean encloses(Scope scope) {
    while (scope != null && scope != this) {
      scope = scope.outer;
    }
    return scope == this;
  }

  private void leave() {
    closed = true;
    INNERMOST.set(outer);
    for (Handle handle : handles) {
      if (handle.owner == this) {
        handle.close();
      }
    }
    handles.clear();
  }

  private void checkThread() {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException("the scope belongs to the thread " + thread.getName());
    }
  }
}
