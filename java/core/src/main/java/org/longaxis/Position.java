package org.longaxis;

/** What {@link Subscript#at} gives. */
record Position(long index) implements Subscript {}
