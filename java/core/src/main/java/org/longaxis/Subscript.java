package org.longaxis;

import java.io.Serializable;

/** What {@code slice} and {@code assign} pick from one axis: a position or a {@link Slice}. */
public sealed interface Subscript extends Serializable
    permits Slice, Subscript.Position, Subscript.Marker {
  /**
   * {@return the subscript that picks one position, and drops the axis}
   *
   * @param index counted from the end if negative
   */
  static Subscript at(long index) {
    return new Position(index);
  }

  /** {@return the subscript that adds an axis of extent 1} */
  static Subscript newAxis() {
    return Marker.NEW_AXIS;
  }

  /** {@return the subscript that keeps the axes which the others leave over} */
  static Subscript ellipsis() {
    return Marker.ELLIPSIS;
  }

  /**
   * One position.
   *
   * @param index counted from the end if negative
   */
  record Position(long index) implements Subscript {}

  /** The subscripts that pick nothing. */
  enum Marker implements Subscript {
    /** See {@link Subscript#newAxis}. */
    NEW_AXIS,
    /** See {@link Subscript#ellipsis}. */
    ELLIPSIS
  }
}
