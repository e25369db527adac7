package org.longaxis;

import static java.util.Objects.requireNonNull;

/** The optional arguments of {@code ArrayFiles.loadRaw}. */
public final class LoadRawOptions {
  Shape shape = Shape.of(-1);
  Order order = Order.ROW_MAJOR;
  long offset;
  LoadMode mode = LoadMode.COPY;
  boolean bigEndian;

  /** Starts from the defaults. */
  public LoadRawOptions() {}

  /**
   * Sets {@code shape}, which is (-1) by default.
   *
   * @param shape the extents, of which one may be -1, for all that the file has left
   * @return these options
   */
  public LoadRawOptions shape(Shape shape) {
    this.shape = requireNonNull(shape, "shape");
    return this;
  }

  /**
   * Sets {@code order}, which is row-major by default.
   *
   * @param order the order of the elements
   * @return these options
   */
  public LoadRawOptions order(Order order) {
    this.order = requireNonNull(order, "order");
    return this;
  }

  /**
   * Sets {@code offset}, which is 0 by default.
   *
   * @param offset the byte at which the elements start
   * @return these options
   */
  public LoadRawOptions offset(long offset) {
    this.offset = offset;
    return this;
  }

  /**
   * Sets {@code mode}, which is a copy by default.
   *
   * @param mode how to open the file
   * @return these options
   */
  public LoadRawOptions mode(LoadMode mode) {
    this.mode = requireNonNull(mode, "mode");
    return this;
  }

  /**
   * Sets {@code bigEndian}, which is false by default.
   *
   * @param bigEndian whether each element's highest byte comes first; those cannot be mapped
   * @return these options
   */
  public LoadRawOptions bigEndian(boolean bigEndian) {
    this.bigEndian = bigEndian;
    return this;
  }
}
