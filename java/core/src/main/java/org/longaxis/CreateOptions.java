package org.longaxis;

import static java.util.Objects.requireNonNull;

/** The optional arguments of {@code ArrayFiles.create}. */
public final class CreateOptions {
  DType dtype = DType.FLOAT64;
  Order order = Order.ROW_MAJOR;
  boolean overwrite;

  /** Starts from the defaults. */
  public CreateOptions() {}

  /**
   * Sets {@code dtype}, which is float64 by default.
   *
   * @param dtype the type of the elements
   * @return these options
   */
  public CreateOptions dtype(DType dtype) {
    this.dtype = requireNonNull(dtype, "dtype");
    return this;
  }

  /**
   * Sets {@code order}, which is row-major by default.
   *
   * @param order the layout
   * @return these options
   */
  public CreateOptions order(Order order) {
    this.order = requireNonNull(order, "order");
    return this;
  }

  /**
   * Sets {@code overwrite}, which is false by default.
   *
   * @param overwrite whether to replace a file that exists, which is otherwise refused
   * @return these options
   */
  public CreateOptions overwrite(boolean overwrite) {
    this.overwrite = overwrite;
    return this;
  }
}
