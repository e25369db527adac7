package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SerializationTest {
  @ParameterizedTest
  @EnumSource(DType.class)
  void aViewOfAnyDTypeComesBackWhole(DType dtype) throws Exception {
    for (Shape shape : new Shape[] {Shape.of(), Shape.of(0, 3), Shape.of(701, 499)}) {
      NDArray x = NDArray.randint(shape, 0, 100).astype(dtype).transpose();
      NDArray copy = read(bytesOf(x));
      assertEquals(dtype, copy.dtype());
      assertEquals(x.shape(), copy.shape());
      assertTrue(copy.equal(x).all().getBoolean());
    }
  }

  @ParameterizedTest
  @CsvSource({"i1, -128 logical", "u8, 18446744073709551615"})
  void aLoadedMissingValueCodeComesBack(String descr, String code, @TempDir Path folder)
      throws Exception {
    String comment = "# longaxis.missing: " + code + " ";
    String header = "{'descr':'" + descr + "','fortran_order':False,'shape':(0,)}" + comment;
    Path file = folder.resolve("x.npy");
    String start = "\223NUMPY\1\0" + (char) header.length() + '\0';
    Files.writeString(file, start + header, StandardCharsets.ISO_8859_1);
    ArrayFiles.save(file, read(bytesOf(ArrayFiles.load(file))));
    assertTrue(Files.readString(file, StandardCharsets.ISO_8859_1).contains(comment));
  }

  @Test
  void whatIsReadBelongsToNoScope() throws Exception {
    Scope scope = Scope.open();
    NDArray copy = read(bytesOf(NDArray.arange(3)));
    scope.close();
    assertEquals(2, copy.getLong(-1));
  }

  @Test
  void aTruncatedStreamIsAnError() throws Exception {
    byte[] bytes = bytesOf(NDArray.arange(1000));
    assertThrows(IOException.class, () -> read(Arrays.copyOf(bytes, bytes.length - 100)));
  }

  private static byte[] bytesOf(NDArray x) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(x);
    }
    return bytes.toByteArray();
  }

  private static NDArray read(byte[] bytes) throws IOException, ClassNotFoundException {
    return (NDArray) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }
}
