package org.longaxis;

/** The optional arguments of {@code ArrayFiles.save}. */
public final class SaveOptions {
  boolean compress;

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
}
