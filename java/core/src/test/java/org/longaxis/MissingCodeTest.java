package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MissingCodeTest {
  @ParameterizedTest
  @CsvSource({"INT8, -128, true", "UINT8, 255, false", "UINT64, -1, false", "UINT64, 7, false"})
  void aCodeComesBackFromAFile(DType dtype, long value, boolean logical, @TempDir Path folder) {
    MissingCode code = new MissingCode(value, logical);
    NDArray plain = NDArray.arange(2).astype(dtype);
    Path file = folder.resolve("x.npy");
    ArrayFiles.save(file, code.on(plain));
    assertEquals(Optional.of(code), MissingCode.of(ArrayFiles.load(file)));
    assertEquals(Optional.empty(), MissingCode.of(plain));
  }

  @ParameterizedTest
  @CsvSource({"INT8, 128", "UINT8, -1", "FLOAT32, 0"})
  void aCodeThatTheDTypeCannotHoldIsRefused(DType dtype, long value) {
    NDArray x = NDArray.arange(2).astype(dtype);
    assertThrows(LongaxisException.class, () -> new MissingCode(value, false).on(x));
  }

  @Test
  void theViewSharesTheElements() {
    NDArray x = NDArray.arange(2);
    NDArray coded = new MissingCode(-1, false).on(x);
    x.write(0, new long[] {5});
    assertEquals(5, coded.getLong(0));
  }
}
