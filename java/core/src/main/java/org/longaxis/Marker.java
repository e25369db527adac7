package org.longaxis;

/** The subscripts that pick nothing. */
enum Marker implements Subscript {
  NEW_AXIS,
  ELLIPSIS
}
