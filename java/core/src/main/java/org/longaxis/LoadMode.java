package org.longaxis;

/** How {@link ArrayFiles} opens a file. */
public enum LoadMode {
  // In the order of lx_load_mode.
  /** Reads it into memory. */
  COPY,
  /**
   * Maps it, read-only. It may be larger than memory. The chunks of a Zarr, HDF5, NetCDF or .bed
   * file are decoded as they are read.
   */
  MAP,
  /** Maps it, so that writes to the array reach the file. For .npy, safetensors and .params. */
  MAP_WRITABLE
}
