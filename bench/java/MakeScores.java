// Writes five billion normal float16 scores, 10 GB, on which to time examples/java/BestScores.java.
//
//   ./dev exec java bench/java/MakeScores.java SCORES.npy
import java.nio.file.Path;
import org.longaxis.ArrayFiles;
import org.longaxis.CreateOptions;
import org.longaxis.DType;
import org.longaxis.NDArray;
import org.longaxis.NormalOptions;
import org.longaxis.Shape;

public final class MakeScores {
  private MakeScores() {}

  public static void main(String[] args) {
    if (args.length != 1) {
      System.err.println("usage: MakeScores SCORES.npy");
      System.exit(2);
    }
    Shape shape = Shape.of(5_000_000_000L);
    CreateOptions options = new CreateOptions().dtype(DType.FLOAT16).overwrite(true);
    try (NDArray scores = ArrayFiles.create(Path.of(args[0]), shape, options)) {
      NDArray.normal(shape, new NormalOptions().seed(1).out(scores)).close();
      ArrayFiles.flush(scores);
    }
  }
}
