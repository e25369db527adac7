package org.longaxis;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.Collectors;

/** The extent of each axis of an array. Immutable. */
public final class Shape implements Serializable {
  private static final long serialVersionUID = 1;

  /** One for each axis. */
  private final long[] extents;

  private Shape(long[] extents) {
    this.extents = extents;
  }

  /**
   * {@return the shape with these extents} The call that is given a shape checks it, since some,
   * like {@code reshape}, take -1 for "what is left".
   *
   * @param extents one for each axis, and none for a single number
   */
  public static Shape of(long... extents) {
    return new Shape(extents.clone());
  }

  /** {@return the number of axes} */
  public int rank() {
    return extents.length;
  }

  /**
   * {@return the extent of one axis}
   *
   * @param axis counted from the end if negative
   */
  public long get(long axis) {
    if (axis < -rank() || axis >= rank()) {
      throw new LongaxisException.OutOfRange(
          "axis is " + axis + ", but shape " + this + " has " + rank() + " axes");
    }
    return extents[Math.floorMod(axis, rank())];
  }

  /** {@return the number of elements} */
  public long size() {
    if (Arrays.stream(extents).anyMatch(extent -> extent < 0)) {
      throw new LongaxisException.InvalidArgument("shape " + this + " has a negative extent");
    }
    if (Arrays.stream(extents).anyMatch(extent -> extent == 0)) {
      return 0;
    }
    try {
      return Arrays.stream(extents).reduce(1, Math::multiplyExact);
    } catch (ArithmeticException overflow) {
      throw new LongaxisException.Overflow("shape " + this + " has more than 2^63 - 1 elements");
    }
  }

  /** {@return a copy of the extents} */
  public long[] toArray() {
    return extents.clone();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Shape shape && Arrays.equals(extents, shape.extents);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(extents);
  }

  /** {@return the extents as NumPy shows them, such as {@code (2, 3)} or {@code (5,)}} */
  @Override
  public String toString() {
    return Arrays.stream(extents)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(", ", "(", rank() == 1 ? ",)" : ")"));
  }
}
