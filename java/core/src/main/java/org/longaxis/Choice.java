package org.longaxis;

/** Marks an enum that is generated from the operator table. A constant crosses as its ordinal. */
interface Choice {}
