package org.longaxis;

import java.util.LinkedHashMap;
import java.util.Map;

/** The optional arguments of {@code ArrayFiles.save}. */
public final class SaveOptions {
  boolean compress;
  Map<String, String> metadata;

  /** Starts from the defaults. */
  public SaveOptions() {}

  /**
   * Sets {@code compress}, which is false by default.
   *
   * @param compress whether to deflate the array, which only an .npz file allows
   * @return these options
   */
  public SaveOptions compress(boolean compress) {
    this.compress = compress;
    return this;
  }

  /**
   * Sets {@code metadata}, which by default is what the array carries from a load.
   *
   * @param metadata the {@code __metadata__} of a safetensors file; empty for none
   * @return these options
   */
  public SaveOptions metadata(Map<String, String> metadata) {
    this.metadata = new LinkedHashMap<>(metadata);
    return this;
  }
}
