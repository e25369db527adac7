package org.longaxis;

/** How {@link ArrayFiles} opens a file. */
public enum LoadMode {
  // In the order of lx_load_mode.
  /** Reads it into memory. */
  COPY,
  /** Maps it, read-only. It may be larger than memory. */
  MAP,
  /** Maps it, so that writes to the array reach the file. */
  MAP_WRITABLE
}
