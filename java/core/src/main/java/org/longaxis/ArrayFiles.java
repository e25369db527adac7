package org.longaxis;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Arrays in files. It reads .npy, .npz, safetensors, Zarr, HDF5, NetCDF, PLINK's .bed, MXNet's
 * .params and tables of text, told apart by their content. A file that it writes replaces the old
 * one only when it is whole and on the disk. It refuses to write to a URL, to a name that ends as
 * another format's does, and over a file that is mapped for writing; but saving such a mapping to
 * its own file flushes it.
 */
public final class ArrayFiles {
  private ArrayFiles() {}

  /**
   * {@return the only array of a file, read into memory}
   *
   * @param path the file
   */
  public static NDArray load(Path path) {
    return load(path, LoadMode.COPY);
  }

  /**
   * {@return the only array of a file}
   *
   * @param path the file
   * @param mode how to open it
   */
  public static NDArray load(Path path, LoadMode mode) {
    return load(path, mode, new ReadOptions());
  }

  /**
   * {@return the only array of a file, with options}
   *
   * @param path the file
   * @param mode how to open it
   * @param options how to read it
   */
  public static NDArray load(Path path, LoadMode mode, ReadOptions options) {
    return open(path, mode, () -> options.load(path, mode, null));
  }

  /**
   * {@return one array of a file, read into memory without the others}
   *
   * @param path the file
   * @param name the array's
   */
  public static NDArray loadMember(Path path, String name) {
    return loadMember(path, name, LoadMode.COPY);
  }

  /**
   * {@return one array of a file, without reading the others}
   *
   * @param path the file
   * @param name the array's
   * @param mode how to open it
   */
  public static NDArray loadMember(Path path, String name, LoadMode mode) {
    return loadMember(path, name, mode, new ReadOptions());
  }

  /**
   * {@return one array of a file, with options}
   *
   * @param path the file
   * @param name the array's
   * @param mode how to open it
   * @param options how to read it
   */
  public static NDArray loadMember(Path path, String name, LoadMode mode, ReadOptions options) {
    requireNonNull(name, "name");
    return open(path, mode, () -> options.load(path, mode, name));
  }

  /**
   * {@return every array of a file, read into memory}
   *
   * @param path the file
   */
  public static Map<String, NDArray> loadAll(Path path) {
    return loadAll(path, LoadMode.COPY);
  }

  /**
   * {@return every array of a file, in its order} Unnamed ones are {@code arr_0}, {@code arr_1} and
   * so on.
   *
   * @param path the file
   * @param mode how to open it
   */
  public static Map<String, NDArray> loadAll(Path path, LoadMode mode) {
    return loadAll(path, mode, new ReadOptions());
  }

  /**
   * {@return every array of a file, with options}
   *
   * @param path the file
   * @param mode how to open it
   * @param options how to read it
   */
  public static Map<String, NDArray> loadAll(Path path, LoadMode mode, ReadOptions options) {
    requireNonNull(path, "path");
    long[] count = {0};
    long members = Collector.opening(mode, () -> options.loadAll(path, mode, count));
    try {
      Map<String, NDArray> arrays = new LinkedHashMap<>();
      for (long i = 0; i < count[0]; i++) {
        arrays.put(CApi.member_name(members, i), new NDArray(CApi.member_array(members, i)));
      }
      return Collections.unmodifiableMap(arrays);
    } finally {
      CApi.lx_free_members(members);
    }
  }

  /**
   * {@return what a file says of its arrays, in its order} It loads none, but reads text through.
   *
   * @param path the file
   */
  public static List<MemberInfo> members(Path path) {
    return members(path, new ReadOptions());
  }

  /**
   * {@return what a file says of its arrays, with options}
   *
   * @param path the file
   * @param options how to read it
   */
  public static List<MemberInfo> members(Path path, ReadOptions options) {
    requireNonNull(path, "path");
    long[] count = {0};
    long infos = Collector.allocating(() -> options.members(path, count));
    try {
      return LongStream.range(0, count[0]).mapToObj(i -> MemberInfo.at(infos, i)).toList();
    } finally {
      CApi.lx_free_member_infos(infos);
    }
  }

  /**
   * {@return the names along an axis, or an empty list} A table of text may have them, and a .bed
   * file has the ids of its people and variants.
   *
   * @param path the file
   * @param axis 0 for the rows, or 1 for the columns
   */
  public static List<String> loadLabels(Path path, long axis) {
    return loadLabels(path, axis, new ReadOptions());
  }

  /**
   * {@return the names along an axis, with options}
   *
   * @param path the file
   * @param axis 0 for the rows, or 1 for the columns
   * @param options those with which the array is loaded
   */
  public static List<String> loadLabels(Path path, long axis, ReadOptions options) {
    requireNonNull(path, "path");
    long[] count = {0};
    long labels = Collector.allocating(() -> options.loadLabels(path, axis, count));
    try {
      return LongStream.range(0, count[0]).mapToObj(i -> CApi.label_at(labels, i)).toList();
    } finally {
      CApi.free_labels(labels, count[0]);
    }
  }

  /**
   * {@return the {@code __metadata__} of a safetensors file, in its order} Other formats have none.
   * Arrays that are loaded from the file carry it, and a save writes it back.
   *
   * @param path the file
   */
  public static Map<String, String> loadMetadata(Path path) {
    requireNonNull(path, "path");
    byte[] bytes = Collector.allocating(() -> CApi.lx_load_metadata(path));
    String[] texts = CStrings.decode(bytes).split("\0", -1);
    Map<String, String> metadata = new LinkedHashMap<>();
    for (int i = 0; i + 1 < texts.length; i += 2) {
      metadata.put(texts[i], texts[i + 1]);
    }
    return Collections.unmodifiableMap(metadata);
  }

  /**
   * {@return a whole file, read into memory as little-endian elements on one axis}
   *
   * @param path the file
   * @param dtype the type of the elements
   */
  public static NDArray loadRaw(Path path, DType dtype) {
    return loadRaw(path, dtype, new LoadRawOptions());
  }

  /**
   * {@return the elements that lie side by side in any file}
   *
   * @param path the file
   * @param dtype the type of the elements
   * @param options where they are, and how to open them
   */
  public static NDArray loadRaw(Path path, DType dtype, LoadRawOptions options) {
    requireNonNull(dtype, "dtype");
    long[] shape = options.shape.toArray();
    LoadMode mode = options.mode;
    return open(
        path,
        mode,
        () ->
            CApi.flat_load_raw(
                path, dtype, shape, options.order, options.offset, mode, options.bigEndian));
  }

  /**
   * {@return a new row-major .npy file of float64 zeros, mapped for writing}
   *
   * @param path the file, which must not exist; its space is reserved now
   * @param shape the extents
   */
  public static NDArray create(Path path, Shape shape) {
    return create(path, shape, DType.FLOAT64);
  }

  /**
   * {@return a new row-major .npy file of zeros, mapped for writing}
   *
   * @param path the file, which must not exist; its space is reserved now
   * @param shape the extents
   * @param dtype the type of the elements
   */
  public static NDArray create(Path path, Shape shape, DType dtype) {
    return create(path, shape, dtype, Order.ROW_MAJOR);
  }

  /**
   * {@return a new .npy file of zeros, mapped for writing}
   *
   * @param path the file, which must not exist; its space is reserved now
   * @param shape the extents
   * @param dtype the type of the elements
   * @param order the layout
   */
  public static NDArray create(Path path, Shape shape, DType dtype, Order order) {
    return create(path, shape, new CreateOptions().dtype(dtype).order(order));
  }

  /**
   * {@return a new .npy file of zeros, mapped for writing}
   *
   * @param path the file, whose space is reserved now
   * @param shape the extents
   * @param options its dtype and layout, and whether it may replace a file
   */
  public static NDArray create(Path path, Shape shape, CreateOptions options) {
    long[] extents = shape.toArray();
    long[] noCode = new long[MissingCode.WORDS];
    Supplier<Long> call =
        () ->
            CApi.flat_create_file(
                path, extents, options.dtype, options.order, options.overwrite, noCode);
    return open(
        path,
        LoadMode.MAP_WRITABLE,
        options.overwrite ? () -> Collector.replacing(path, call) : call);
  }

  /**
   * Waits until the writes to a mapped array are on the disk.
   *
   * @param array any array; nothing happens if no file is behind it
   */
  public static void flush(NDArray array) {
    CApi.lx_flush(requireNonNull(array, "array"));
  }

  /**
   * Saves an array.
   *
   * @param path the file: .npz, .safetensors, .zarr, .h5, .hdf5, .csv, .tsv, .csv.gz or .tsv.gz if
   *     its name ends so, and otherwise .npy
   * @param array the array
   */
  public static void save(Path path, NDArray array) {
    save(path, array, new SaveOptions());
  }

  /**
   * Saves an array, with options.
   *
   * @param path the file, whose name picks the format
   * @param array the array
   * @param options whether to compress, and the metadata, chunks and names
   */
  public static void save(Path path, NDArray array, SaveOptions options) {
    requireNonNull(path, "path");
    requireNonNull(array, "array");
    long[] metadata = encode(options.metadata);
    Collector.saving(
        path,
        () ->
            CApi.flat_save(
                path, array, options.compress, metadata, options.chunks, options.rowNames,
                options.columnNames));
  }

  /**
   * Saves arrays by name.
   *
   * @param path the file: .safetensors, .zarr, .h5 or .hdf5 if its name ends so, and otherwise .npz
   * @param arrays the arrays, written in the map's order
   */
  public static void saveAll(Path path, Map<String, NDArray> arrays) {
    saveAll(path, arrays, new SaveAllOptions());
  }

  /**
   * Saves arrays by name, with options.
   *
   * @param path the file, whose name picks the format
   * @param arrays the arrays, written in the map's order
   * @param options whether to compress, and the metadata and chunks
   */
  public static void saveAll(Path path, Map<String, NDArray> arrays, SaveAllOptions options) {
    requireNonNull(path, "path");
    List<Member> members = arrays.entrySet().stream().map(Member::new).toList();
    long[] metadata = encode(options.metadata);
    try {
      Collector.saving(
          path,
          () ->
              CApi.flat_save_all(
                  path, encode(members), options.compress, metadata, options.chunks));
    } finally {
      Reference.reachabilityFence(members);
    }
  }

  private static NDArray open(Path path, LoadMode mode, Supplier<Long> call) {
    requireNonNull(path, "path");
    return new NDArray(Collector.opening(mode, call));
  }

  private record Member(byte[] name, NDArray array) {
    Member(Map.Entry<String, NDArray> entry) {
      this(
          CStrings.encode(requireNonNull(entry.getKey(), "one of the names")),
          requireNonNull(entry.getValue(), entry.getKey()));
    }
  }

  private static long[] encode(List<Member> members) {
    StructList list = new StructList(members.size(), 2);
    for (Member member : members) {
      list.addText(member.name());
      list.addWord(member.array().handle());
    }
    return list.words();
  }

  private static long[] encode(Map<String, String> metadata) {
    if (metadata == null) {
      return null;
    }
    StructList list = new StructList(metadata.size(), 2);
    metadata.forEach(
        (key, value) -> {
          list.addText(CStrings.encode(requireNonNull(key, "one of the keys")));
          list.addText(CStrings.encode(requireNonNull(value, key)));
        });
    return list.words();
  }
}
