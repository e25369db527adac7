package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.longaxis.ArrayAssertions.assertAlike;
import static org.longaxis.ArrayAssertions.assertLongs;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.longaxis.LongaxisException.OutOfRange;
import org.longaxis.LongaxisException.Unsupported;

/** Zarr, HDF5, PLINK and text, and the calls and options that serve them. */
class FormatsTest {
  @TempDir Path folder;

  private final NDArray matrix = NDArray.arange(24).reshape(4, 6);

  private Path fileFor(String name) {
    String plugin = "native/linux-%s/liblongaxis_hdf5.so";
    String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
    assumeTrue(
        !name.endsWith(".h5") || NDArray.class.getResource(plugin.formatted(machine)) != null,
        "built without libhdf5");
    return folder.resolve(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x.zarr", "x.h5"})
  void aMappingDecodesOnlyTheChunksThatAreRead(String name) {
    Path file = fileFor(name);
    ArrayFiles.save(file, matrix, new SaveOptions().chunks(Shape.of(2, 2)));
    long before = CApi.lx_decoded_chunks();
    NDArray mapped = ArrayFiles.load(file, LoadMode.MAP);
    assertLongs(mapped.slice(Slice.ALL, Subscript.at(5)), 5, 11, 17, 23);
    assertEquals(2, CApi.lx_decoded_chunks() - before);
    assertAlike(matrix, ArrayFiles.load(file));
    assertRefused(Unsupported.class, "writing", () -> ArrayFiles.load(file, LoadMode.MAP_WRITABLE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"all.zarr", "all.h5"})
  void membersDescribeAFile(String name) {
    Path file = fileFor(name);
    MissingCode code = new MissingCode(-1, false);
    ArrayFiles.saveAll(
        file, Map.of("größe", code.on(matrix)), new SaveAllOptions().chunks(Shape.of(2, 3)));
    MemberInfo expected =
        new MemberInfo(
            "größe",
            Optional.of(DType.INT64),
            Optional.of(Shape.of(4, 6)),
            Optional.of(Shape.of(2, 3)),
            Optional.of(code),
            Optional.empty());
    assertEquals(List.of(expected), ArrayFiles.members(file));
    assertAlike(matrix, ArrayFiles.loadAll(file, LoadMode.MAP).get("größe"));
  }

  @Test
  void aMemberThatCannotBeReadSaysWhy() throws IOException {
    Path file = folder.resolve("complex.npz");
    String header = "{'descr': '<c8', 'fortran_order': False, 'shape': (0,)}\n";
    try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry("z.npy"));
      zip.write(0x93);
      zip.write(("NUMPY\1\0" + (char) header.length() + "\0" + header).getBytes("US-ASCII"));
    }
    MemberInfo member = ArrayFiles.members(file).get(0);
    assertTrue(member.refusal().orElseThrow().contains("complex"), member.toString());
    assertTrue(member.dtype().isEmpty() && member.shape().isEmpty() && member.chunks().isEmpty());
  }

  @Test
  void aBedFileGivesCountsAndIds() throws IOException {
    Files.writeString(folder.resolve("g.fam"), "f ann 0 0 2 -9\nf bob 0 0 1 -9\n");
    Files.writeString(folder.resolve("g.bim"), "1 rs1 0 10 A G\n1 rs2 0 20 C T\n");
    byte[] bytes = {0x6c, 0x1b, 1, 0b10_00, 0b11_01};
    Path file = Files.write(folder.resolve("g.bed"), bytes);
    NDArray counts = ArrayFiles.load(file, LoadMode.MAP);
    assertLongs(counts, 2, -1, 1, 0);
    assertEquals(Optional.of(new MissingCode(-1, false)), MissingCode.of(counts));
    assertEquals(List.of("ann", "bob"), ArrayFiles.loadLabels(file, 0));
    assertEquals(List.of("rs1", "rs2"), ArrayFiles.loadLabels(file, 1));
    assertRefused(OutOfRange.class, "axis", () -> ArrayFiles.loadLabels(file, 2));
  }

  @Test
  void eachOptionReachesTheReaderOfText() throws IOException {
    Path file = Files.writeString(folder.resolve("t.txt"), "9|9\n0|1|2\n7|1,5|?\n8|3|4\n");
    ReadOptions options =
        new ReadOptions()
            .skipLines(1)
            .separator('|')
            .decimal(',')
            .header(true)
            .rowNames(true)
            .missingWords("?")
            .dtype(DType.FLOAT32);
    NDArray expected = NDArray.of(new float[] {1.5f, Float.NaN, 3, 4}, Shape.of(2, 2));
    assertAlike(expected, ArrayFiles.load(file, LoadMode.COPY, options));
    assertEquals(List.of("7", "8"), ArrayFiles.loadLabels(file, 0, options));
    assertEquals(List.of("2"), ArrayFiles.loadLabels(file, 1, options.columns(1)));
    assertEquals(Optional.of(Shape.of(2, 1)), ArrayFiles.members(file, options).get(0).shape());
  }

  @Test
  void aTableKeepsItsNames() {
    Path file = folder.resolve("t.csv");
    List<String> rows = List.of("数 😀", "8 bytes.");
    SaveOptions names = new SaveOptions().rowNames(rows).columnNames(List.of("a", "b"));
    ArrayFiles.save(file, NDArray.arange(4).reshape(2, 2), names);
    assertEquals(rows, ArrayFiles.loadLabels(file, 0));
    assertLongs(ArrayFiles.load(file, LoadMode.COPY, new ReadOptions().namedColumns("b")), 1, 3);
  }

  @Test
  void otherFormatsHaveNoLabelsAndRefuseTheOptionsOfText() {
    Path file = folder.resolve("x.npy");
    ArrayFiles.save(file, matrix);
    assertEquals(List.of(), ArrayFiles.loadLabels(file, 0));
    ReadOptions options = new ReadOptions().header(false);
    assertRefused(
        Unsupported.class, "header", () -> ArrayFiles.loadAll(file, LoadMode.COPY, options));
  }
}
