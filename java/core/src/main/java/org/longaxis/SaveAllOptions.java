package org.longaxis;

import java.util.LinkedHashMap;
import java.util.Map;

/** The optional arguments of {@code ArrayFiles.saveAll}. */
public final class SaveAllOptions {
  boolean compress;
  Map<String, String> metadata;
  long[] chunks;

  /** Starts from the defaults. */
  public SaveAllOptions() {}

  /**
   * Sets {@code compress}, which is false by default.
   *
   * @param compress whether to deflate the arrays, which .npz and HDF5 files allow
   * @return these options
   */
  public SaveAllOptions compress(boolean compress) {
    this.compress = compress;
    return this;
  }

  /**
   * Sets {@code metadata}, which by default is what the arrays carry from a load.
   *
   * @param metadata the {@code __metadata__} of a safetensors file; empty for none
   * @return these options
   */
  public SaveAllOptions metadata(Map<String, String> metadata) {
    this.metadata = new LinkedHashMap<>(metadata);
    return this;
  }

  /**
   * Sets {@code chunks}, which by default are a stored array's own, or of about 2 MiB.
   *
   * @param chunks the shape of a Zarr or HDF5 chunk, for the arrays of as many axes
   * @return these options
   */
  public SaveAllOptions chunks(Shape chunks) {
    this.chunks = chunks.toArray();
    return this;
  }
}
