package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.longaxis.ArrayAssertions.assertAlike;
import static org.longaxis.ArrayAssertions.assertLongs;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longaxis.LongaxisException.BadFormat;
import org.longaxis.LongaxisException.InvalidArgument;
import org.longaxis.LongaxisException.IoFailure;
import org.longaxis.LongaxisException.OutOfMemory;
import org.longaxis.LongaxisException.ReadOnly;
import org.longaxis.LongaxisException.Unsupported;

class ArrayFilesTest {
  @TempDir Path folder;

  private final NDArray matrix = NDArray.arange(6).reshape(2, 3);

  @ParameterizedTest
  @ValueSource(strings = {"a b+c%20.npy", "größe 数 😀.npz", "x.safetensors"})
  void aFileIsWhereJavaLooksForIt(String name) throws IOException {
    ArrayFiles.save(folder.resolve(name), matrix);
    Path moved = Files.move(folder.resolve(name), folder.resolve("moved " + name));
    assertAlike(matrix, ArrayFiles.load(moved));
  }

  @ParameterizedTest
  @ValueSource(strings = {"all.npz", "all.safetensors"})
  void membersKeepTheirNamesAndOrder(String name) {
    Map<String, NDArray> arrays = new LinkedHashMap<>();
    for (String key : List.of("z", "8 bytes.", "7 bytes", "数 😀")) {
      arrays.put(key, matrix.add(arrays.size()));
    }
    Path file = folder.resolve(name);
    ArrayFiles.saveAll(file, arrays);
    Map<String, NDArray> loaded = ArrayFiles.loadAll(file);
    assertEquals(List.copyOf(arrays.keySet()), List.copyOf(loaded.keySet()));
    arrays.forEach((key, array) -> assertAlike(array, loaded.get(key)));
    assertLongs(ArrayFiles.loadMember(file, "数 😀"), 3, 4, 5, 6, 7, 8);
  }

  @Test
  void aCompressedArchiveIsAZipThatJavaReads() throws IOException {
    Path file = folder.resolve("small.npz");
    Map<String, NDArray> arrays = Map.of("zeros", NDArray.zeros(1000));
    ArrayFiles.saveAll(file, arrays, new SaveAllOptions().compress(true));
    try (ZipFile zip = new ZipFile(file.toFile())) {
      ZipEntry entry = zip.getEntry("zeros.npy");
      assertEquals(ZipEntry.DEFLATED, entry.getMethod());
      assertEquals(128 + 8000, zip.getInputStream(entry).readAllBytes().length);
    }
  }

  @Test
  void oneArrayCanBeSavedCompressed() throws IOException {
    Path file = folder.resolve("one.npz");
    ArrayFiles.save(file, NDArray.zeros(1000), new SaveOptions().compress(true));
    try (ZipFile zip = new ZipFile(file.toFile())) {
      assertEquals(ZipEntry.DEFLATED, zip.getEntry("arr_0.npy").getMethod());
    }
  }

  @Test
  void aCreatedFileTakesResultsInItsOrder() throws IOException {
    Path file = folder.resolve("out.npy");
    try (NDArray out = ArrayFiles.create(file, Shape.of(2, 3), DType.INT8, Order.COLUMN_MAJOR)) {
      matrix.astype(DType.INT8, new AstypeOptions().out(out)).close();
      ArrayFiles.flush(out);
    }
    byte[] bytes = Files.readAllBytes(file);
    assertArrayEquals(
        new byte[] {0, 3, 1, 4, 2, 5}, Arrays.copyOfRange(bytes, bytes.length - 6, bytes.length));
    NDArray mapped = ArrayFiles.load(file, LoadMode.MAP);
    assertThrows(ReadOnly.class, () -> mapped.assign(Slice.ALL, 1));
  }

  @Test
  void creatingOverAFileTakesOverwrite() {
    Path file = folder.resolve("kept.npy");
    ArrayFiles.save(file, matrix);
    assertRefused(IoFailure.class, "overwrite", () -> ArrayFiles.create(file, Shape.of(2)));
    assertAlike(matrix, ArrayFiles.load(file));
    ArrayFiles.create(file, Shape.of(2), new CreateOptions().dtype(DType.INT8).overwrite(true));
    assertLongs(ArrayFiles.load(file), 0, 0);
  }

  @Test
  void aWritableMappingHoldsOffASaveUntilItIsDropped() {
    Path file = folder.resolve("busy.npy");
    try (NDArray held = ArrayFiles.create(file, Shape.of(2), DType.INT8)) {
      assertRefused(IoFailure.class, "mapped for writing", () -> ArrayFiles.save(file, matrix));
      ArrayFiles.save(file, held);
      held.assign(Slice.ALL, 7);
    }
    assertLongs(ArrayFiles.load(file), 7, 7);
    ArrayFiles.load(file, LoadMode.MAP_WRITABLE);
    ArrayFiles.save(file, matrix);
    assertAlike(matrix, ArrayFiles.load(file));
  }

  @Test
  void aUrlIsRefused() {
    Path url = Path.of("s3a://bucket/out");
    assertRefused(Unsupported.class, "URL", () -> ArrayFiles.save(url, matrix));
    assertRefused(Unsupported.class, "URL", () -> ArrayFiles.create(url, Shape.of(1)));
    assertRefused(Unsupported.class, "URL", () -> ArrayFiles.load(url));
  }

  @Test
  void metadataIsReadAndWrittenBack() {
    Path first = folder.resolve("first.safetensors");
    Path second = folder.resolve("second.safetensors");
    Map<String, String> metadata = Map.of("format", "pt", "数 😀", "", "", "8 bytes.");
    ArrayFiles.save(first, matrix, new SaveOptions().metadata(metadata));
    ArrayFiles.saveAll(second, ArrayFiles.loadAll(first));
    assertEquals(metadata, ArrayFiles.loadMetadata(second));
    ArrayFiles.saveAll(second, ArrayFiles.loadAll(first), new SaveAllOptions().metadata(Map.of()));
    assertEquals(Map.of(), ArrayFiles.loadMetadata(second));
  }

  @Test
  void aRawFileOpensAtALongOffset() throws IOException {
    Path file = Files.createFile(folder.resolve("sparse.bin"));
    long offset = (1L << 32) + 1;
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(ByteBuffer.wrap(new byte[] {1, 0, 2, 1}), offset);
    }
    LoadRawOptions tail = new LoadRawOptions().offset(offset).mode(LoadMode.MAP);
    assertLongs(ArrayFiles.loadRaw(file, DType.INT16, tail), 1, 258);
  }

  @Test
  void aRawFileIsLittleEndianUnlessItIsSaidNotToBe() throws IOException {
    Path file = Files.write(folder.resolve("raw.bin"), new byte[] {1, 0, 2, 1});
    assertLongs(ArrayFiles.loadRaw(file, DType.INT16), 1, 258);
    LoadRawOptions swapped = new LoadRawOptions().bigEndian(true);
    assertLongs(ArrayFiles.loadRaw(file, DType.INT16, swapped), 256, 513);
  }

  @Test
  void theSpillDirectoryComesBackAsItWasSet() throws IOException {
    Path directory = Files.createDirectory(folder.resolve("a b+c%20 数"));
    try {
      Longaxis.setSpillDirectory(directory);
      assertEquals(Optional.of(directory), Longaxis.spillDirectory());
    } finally {
      Longaxis.clearSpillDirectory();
    }
    assertEquals(Optional.empty(), Longaxis.spillDirectory());
  }

  @Test
  void anArrayPastTheBudgetSpills() {
    long limit = Longaxis.memoryLimit();
    try {
      Longaxis.setMemoryLimit(16 << 20);
      Longaxis.setSpillDirectory(folder);
      try (NDArray spilled = NDArray.arange(1 << 22)) {
        assertEquals((1 << 22) - 1, spilled.getLong(-1));
      }
      Longaxis.clearSpillDirectory();
      assertThrows(OutOfMemory.class, () -> NDArray.arange(1 << 22));
    } finally {
      Longaxis.clearSpillDirectory();
      Longaxis.setMemoryLimit(limit);
    }
  }

  @Test
  void droppedMappingsDoNotExhaustTheProcess() {
    Path file = folder.resolve("x.npy");
    ArrayFiles.save(file, matrix);
    for (int i = 0; i < 70_000; i++) {
      assertEquals(6, ArrayFiles.load(file, LoadMode.MAP).size());
    }
  }

  @Test
  void badFilesAreRefusedByName() throws IOException {
    Path file = folder.resolve("größe.npy");
    assertRefused(IoFailure.class, "größe.npy", () -> ArrayFiles.load(file));
    ArrayFiles.save(file, matrix);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 150));
    assertRefused(BadFormat.class, "größe.npy", () -> ArrayFiles.load(file));
    Map<String, NDArray> cutShort = Map.of("a\0b", matrix);
    assertRefused(InvalidArgument.class, "U+0000", () -> ArrayFiles.saveAll(file, cutShort));
    try (FileSystem zip = FileSystems.newFileSystem(folder.resolve("z"), Map.of("create", true))) {
      Path inside = zip.getPath("x.npy");
      assertRefused(InvalidArgument.class, "file system", () -> ArrayFiles.save(inside, matrix));
    }
  }
}
