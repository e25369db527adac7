package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.longaxis.ArrayAssertions.assertLongs;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.longaxis.LongaxisException.Overflow;

/** Real arrays past 2^31 bytes. They need 5 GiB of memory, and 2.3 GB of disk. */
@Tag("large")
class LargeArraysTest {
  private static final long SIZE = (1L << 32) + 9;
  private static final long GIB = 1L << 30;

  private final long limit = Longaxis.memoryLimit();
  private final Scope scope = Scope.open();

  @AfterEach
  void restore() {
    scope.close();
    Longaxis.setMemoryLimit(limit);
  }

  @Test
  void everyElementPast2To32HasItsOwnPlace() {
    NDArray period = NDArray.arange(0, 251, 1, DType.UINT8);
    NDArray x = period.broadcastTo(SIZE / 251 + 1, 251).reshape(-1).slice(Slice.until(SIZE));
    assertEquals(4294967305L, x.size());
    assertEquals(128, x.getLong((1L << 32) + 5));
    long rest = SIZE % 251;
    assertEquals(SIZE / 251 * (250 * 251 / 2) + rest * (rest - 1) / 2, x.sum().getLong());

    long offset = (1L << 32) - 100_000;
    long[] across = new long[100_009];
    x.read(offset, across);
    assertArrayEquals(LongStream.range(offset, SIZE).map(i -> i % 251).toArray(), across);
  }

  @Test
  void positionsPast2To32ComeBackWhole() {
    NDArray x = NDArray.zeros(Shape.of(SIZE), DType.UINT8);
    x.setLong(new long[] {7}, 1);
    x.assign(Subscript.at((1L << 31) + 1), 2);
    x.write((1L << 32) + 5, new byte[] {3});
    assertEquals((1L << 32) + 5, x.argmax().getLong());
    TopkResult best = x.topk(3);
    assertLongs(best.values(), 3, 2, 1);
    assertLongs(best.indices(), (1L << 32) + 5, (1L << 31) + 1, 7);
    assertRefused(Overflow.class, "4294967305", x::toByteArray);
  }

  @Test
  void aFilePast2GibIsSavedAndReadInChunks(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("rows.npy");
    ArrayFiles.save(file, NDArray.arange(115240.0).reshape(-1, 1).broadcastTo(115240, 2400));
    assertEquals(128 + 2212608000L, Files.size(file));

    NDArray x = ArrayFiles.load(file, LoadMode.MAP);
    double[] chunk = new double[40 * 2400];
    long wrong = 0;
    long offset = 0;
    for (; offset < x.size(); offset += chunk.length) {
      x.read(offset, chunk);
      for (int i = 0; i < chunk.length; i++) {
        wrong += chunk[i] == (offset + i) / 2400 ? 0 : 1;
      }
    }
    assertEquals(0, wrong);
    assertEquals(2212608000L, offset * Double.BYTES);
  }

  @Test
  void droppedGibibytesAreCollected() {
    Longaxis.setMemoryLimit(4 * GIB);
    for (int i = 0; i < 64; i++) {
      assertEquals(i, NDArray.full(Shape.of(GIB), i, DType.UINT8).getLong(GIB - 1));
    }
  }
}
