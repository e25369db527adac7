package org.longaxis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The optional arguments of {@code ArrayFiles.save}. */
public final class SaveOptions {
  boolean compress;
  Map<String, String> metadata;
  long[] chunks;
  long[] rowNames;
  long[] columnNames;

  /** Starts from the defaults. */
  public SaveOptions() {}

  /**
   * Sets {@code compress}, which is false by default.
   *
   * @param compress whether to deflate the array, which .npz and HDF5 files allow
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

  /**
   * Sets {@code chunks}, which by default are a stored array's own, or of about 2 MiB.
   *
   * @param chunks the shape of a chunk of a Zarr or an HDF5 file
   * @return these options
   */
  public SaveOptions chunks(Shape chunks) {
    this.chunks = chunks.toArray();
    return this;
  }

  /**
   * Sets {@code rowNames}, which are none by default.
   *
   * @param rowNames a name for each row of a table of text
   * @return these options
   */
  public SaveOptions rowNames(List<String> rowNames) {
    this.rowNames = StructList.ofTexts(List.copyOf(rowNames));
    return this;
  }

  /**
   * Sets {@code columnNames}, which are none by default.
   *
   * @param columnNames a name for each column of a table of text
   * @return these options
   */
  public SaveOptions columnNames(List<String> columnNames) {
    this.columnNames = StructList.ofTexts(List.copyOf(columnNames));
    return this;
  }
}
