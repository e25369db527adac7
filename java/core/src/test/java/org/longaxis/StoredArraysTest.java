package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.longaxis.ArrayAssertions.assertAlike;

import java.io.ObjectInputStream;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The READMEs in tests/fixtures say what the streams hold. */
class StoredArraysTest {
  @Test
  void arraysThatRelease1SerializedComeBack() throws Exception {
    NDArray[] arrays = (NDArray[]) read("/1.0/arrays.ser");
    String[] dtypes =
        "BOOL INT8 INT16 INT32 INT64 UINT8 UINT16 UINT32 UINT64 FLOAT16 BFLOAT16 FLOAT32 FLOAT64"
            .split(" ");
    assertEquals(dtypes.length + 2, arrays.length);
    NDArray squares = NDArray.of(new long[] {0, 5, 20, 45, 80, 125}, Shape.of(2, 3));
    for (int i = 0; i < dtypes.length; i++) {
      assertAlike(squares.astype(DType.valueOf(dtypes[i])), arrays[i]);
    }
    assertAlike(NDArray.of(new double[] {2.5}, Shape.of()), arrays[dtypes.length]);
    assertAlike(NDArray.zeros(Shape.of(0, 3), DType.INT32), arrays[dtypes.length + 1]);
  }

  @Test
  void anArrayThatRelease11SerializedHasItsCode() throws Exception {
    NDArray genotypes = (NDArray) read("/1.1/genotypes.ser");
    assertAlike(NDArray.of(new byte[] {0, 5, -1, 45, 80, 125}, Shape.of(2, 3)), genotypes);
    assertEquals(Optional.of(new MissingCode(-1, false)), MissingCode.of(genotypes));
  }

  private Object read(String resource) throws Exception {
    try (var in = new ObjectInputStream(getClass().getResourceAsStream(resource))) {
      return in.readObject();
    }
  }
}
