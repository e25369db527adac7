package org.longaxis;

import java.io.Serializable;

/** What {@code slice} and {@code assign} pick from one axis: a position or a {@link Slice}. */
public sealed interface Subscript extends Serializable permits Slice, Position, Marker {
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
}
