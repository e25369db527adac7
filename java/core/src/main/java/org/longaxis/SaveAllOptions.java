package org.longaxis;

/** The optional arguments of {@code ArrayFiles.saveAll}. */
public final class SaveAllOptions {
  boolean compress;

  /** Starts from the defaults. */
  public SaveAllOptions() {}

  /**
   * Sets {@code compress}, which is false by default.
   *
   * @param compress whether to deflate the arrays, which only an .npz file allows
   * @return these options
   */
  public SaveAllOptions compress(boolean compress) {
    this.compress = compress;
    return this;
  }
}
