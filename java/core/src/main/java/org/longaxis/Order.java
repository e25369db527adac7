package org.longaxis;

/** An order of the elements of an array. */
public enum Order {
  // In the order of lx_order.
  /** The last axis varies fastest, as in C. */
  ROW_MAJOR,
  /** The first axis varies fastest, as in Fortran. */
  COLUMN_MAJOR
}
