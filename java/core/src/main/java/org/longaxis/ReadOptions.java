package org.longaxis;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;

/**
 * How {@link ArrayFiles} reads a file. All but {@code followExternal} are for tables of text, where
 * what is not set is detected. Messages spell the names as C does, such as {@code skip_lines}.
 */
public final class ReadOptions {
  /** The C library's LX_NONE. */
  private static final long NOT_GIVEN = Long.MIN_VALUE;

  private boolean followExternal;
  private DType dtype;
  private String separator;
  private String decimal;
  private Boolean header;
  private Boolean rowNames;
  private long skipLines = NOT_GIVEN;
  private long[] columns;
  private long[] namedColumns;
  private long[] missingWords;

  /** Starts from the defaults. */
  public ReadOptions() {}

  /**
   * Sets {@code followExternal}, which is false by default.
   *
   * @param followExternal whether to open the other files that an HDF5 file names
   * @return these options
   */
  public ReadOptions followExternal(boolean followExternal) {
    this.followExternal = followExternal;
    return this;
  }

  /**
   * Sets {@code dtype}, which by default is int64 for whole numbers, and otherwise float64.
   *
   * @param dtype the type of the elements
   * @return these options
   */
  public ReadOptions dtype(DType dtype) {
    this.dtype = requireNonNull(dtype, "dtype");
    return this;
  }

  /**
   * Sets {@code separator}.
   *
   * @param separator what lies between fields; a space stands for any run of spaces and tabs
   * @return these options
   */
  public ReadOptions separator(char separator) {
    this.separator = String.valueOf(separator);
    return this;
  }

  /**
   * Sets {@code decimal}.
   *
   * @param decimal a point or a comma
   * @return these options
   */
  public ReadOptions decimal(char decimal) {
    this.decimal = String.valueOf(decimal);
    return this;
  }

  /**
   * Sets {@code header}.
   *
   * @param header whether the table starts with the names of its columns
   * @return these options
   */
  public ReadOptions header(boolean header) {
    this.header = header;
    return this;
  }

  /**
   * Sets {@code rowNames}.
   *
   * @param rowNames whether each row starts with its name
   * @return these options
   */
  public ReadOptions rowNames(boolean rowNames) {
    this.rowNames = rowNames;
    return this;
  }

  /**
   * Sets {@code skipLines}.
   *
   * @param skipLines how many lines to pass over before the table
   * @return these options
   */
  public ReadOptions skipLines(long skipLines) {
    this.skipLines = skipLines;
    return this;
  }

  /**
   * Sets {@code columns}, which are all by default.
   *
   * @param columns the positions of those to read, from 0, not counting one of row names
   * @return these options
   */
  public ReadOptions columns(long... columns) {
    this.columns = columns.clone();
    return this;
  }

  /**
   * Sets {@code namedColumns}, in place of {@code columns}.
   *
   * @param namedColumns the names in the header of those to read
   * @return these options
   */
  public ReadOptions namedColumns(String... namedColumns) {
    this.namedColumns = StructList.ofTexts(List.of(namedColumns));
    return this;
  }

  /**
   * Sets {@code missingWords}.
   *
   * @param missingWords what stands for a missing value, besides NA, NaN, N/A and nothing
   * @return these options
   */
  public ReadOptions missingWords(String... missingWords) {
    this.missingWords = StructList.ofTexts(List.of(missingWords));
    return this;
  }

  // The C calls that take these options. One that gives a list writes its length into count.

  long load(Path path, LoadMode mode, String member) {
    return CApi.flat_load(
        path, mode, member, followExternal, dtype, separator, decimal, header, rowNames, skipLines,
        columns, namedColumns, missingWords);
  }

  long loadAll(Path path, LoadMode mode, long[] count) {
    return CApi.flat_load_all(
        path, mode, followExternal, dtype, separator, decimal, header, rowNames, skipLines, columns,
        namedColumns, missingWords, count);
  }

  long members(Path path, long[] count) {
    return CApi.flat_members(
        path, followExternal, dtype, separator, decimal, header, rowNames, skipLines, columns,
        namedColumns, missingWords, count);
  }

  long loadLabels(Path path, long axis, long[] count) {
    return CApi.flat_load_labels(
        path, axis, followExternal, dtype, separator, decimal, header, rowNames, skipLines, columns,
        namedColumns, missingWords, count);
  }
}
