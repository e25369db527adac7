// Prints the positions and values of the 100 best scores in a .npy file of any size.
//
//   ./dev exec java -Xmx64m examples/java/BestScores.java [SCORES.npy]
//
// With no file, it makes a sparse one of five billion scores.
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.longaxis.ArrayFiles;
import org.longaxis.LoadMode;
import org.longaxis.NDArray;
import org.longaxis.TopkOptions;
import org.longaxis.TopkResult;

public final class BestScores {
  private static final int BEST = 100;
  private static final long SAMPLE_SIZE = 5_000_000_000L;

  private BestScores() {}

  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      printBest(Path.of(args[0]));
      return;
    }
    Path sample = Files.createTempFile("scores", ".npy");
    try {
      writeSample(sample);
      printBest(sample);
    } finally {
      Files.delete(sample);
    }
  }

  private static void printBest(Path file) {
    // NaN would otherwise rank first.
    TopkOptions flat = new TopkOptions().withoutAxis().skip(Double.NaN);
    try (NDArray scores = ArrayFiles.load(file, LoadMode.MAP);
        TopkResult best = scores.topk(Math.min(BEST, scores.size()), flat)) {
      long[] positions = best.indices().toLongArray();
      for (int rank = 0; rank < positions.length; rank++) {
        System.out.println(positions[rank] + " " + best.values().getDouble(rank));
      }
    }
  }

  /** Zeros but for 100, 99, ... 1, evenly spaced from the end. The zeros take no disk space. */
  private static void writeSample(Path file) throws IOException {
    String header = "{'descr': '|u1', 'fortran_order': False, 'shape': (" + SAMPLE_SIZE + ",)}\n";
    try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
      out.write("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1));
      out.writeShort(Short.reverseBytes((short) header.length()));
      out.writeBytes(header);
      out.setLength(out.length() + SAMPLE_SIZE);
    }
    try (NDArray scores = ArrayFiles.load(file, LoadMode.MAP_WRITABLE)) {
      for (int rank = 0; rank < BEST; rank++) {
        scores.setLong(new long[] {-1 - rank * (SAMPLE_SIZE / BEST)}, BEST - rank);
      }
    }
  }
}
