package org.longaxis;

import java.util.Objects;

/**
 * Evenly spaced positions on an axis, like Python's {@code start:stop:step}. A negative bound
 * counts from the end, and one beyond the axis stops at its edge. Immutable.
 */
public final class Slice implements Subscript {
  private static final long serialVersionUID = 1;
  private static final long NONE = Long.MIN_VALUE;

  /** The whole axis. */
  public static final Slice ALL = new Slice(NONE, NONE, NONE);

  /** The first position, or NONE. */
  final long start;

  /** The position after the last, or NONE. */
  final long stop;

  /** The distance between positions, or NONE. */
  final long step;

  private Slice(long start, long stop, long step) {
    this.start = start;
    this.stop = stop;
    this.step = step;
  }

  /**
   * {@return the positions from one up to another}
   *
   * @param start the first
   * @param stop the one after the last
   */
  public static Slice of(long start, long stop) {
    return ALL.withStart(start).withStop(stop);
  }

  /**
   * {@return the positions from one to the end}
   *
   * @param start the first
   */
  public static Slice from(long start) {
    return ALL.withStart(start);
  }

  /**
   * {@return the positions before one}
   *
   * @param stop the one after the last
   */
  public static Slice until(long stop) {
    return ALL.withStop(stop);
  }

  /**
   * {@return this slice with another start}
   *
   * @param start the first position
   */
  public Slice withStart(long start) {
    return new Slice(given(start), stop, step);
  }

  /**
   * {@return this slice with another stop}
   *
   * @param stop the position after the last
   */
  public Slice withStop(long stop) {
    return new Slice(start, given(stop), step);
  }

  /**
   * {@return this slice with another step}
   *
   * @param step not 0; a negative one runs backwards
   */
  public Slice withStep(long step) {
    return new Slice(start, stop, given(step));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Slice that
        && start == that.start
        && stop == that.stop
        && step == that.step;
  }

  @Override
  public int hashCode() {
    return Objects.hash(start, stop, step);
  }

  /** {@return the slice as Python writes it, such as {@code 1::2}} */
  @Override
  public String toString() {
    return text(start) + ":" + text(stop) + (step == NONE ? "" : ":" + step);
  }

  /** The ABI reads the lowest long as "not given". The next one is as far beyond any axis. */
  private static long given(long part) {
    return Math.max(part, NONE + 1);
  }

  private static String text(long part) {
    return part == NONE ? "" : Long.toString(part);
  }
}
