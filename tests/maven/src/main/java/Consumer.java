// Uses each native library that the JAR carries: java Consumer ORDER FORMAT...
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.longaxis.ArrayFiles;
import org.longaxis.DType;
import org.longaxis.LongaxisException;
import org.longaxis.NDArray;
import org.longaxis.Progress;
import org.longaxis.SaveOptions;

public final class Consumer {
  private Consumer() {}

  public static void main(String[] args) throws IOException {
    long n = Long.parseLong(args[0]);
    List<String> formats = List.of(args).subList(1, args.length);
    NDArray rows = NDArray.arange(0, n, 1, DType.FLOAT64).reshape(n, 1);
    NDArray columns = rows.reshape(1, n);
    NDArray sums = rows.add(columns);

    // The sum over k of (i + k)(k + j), which a double holds exactly.
    NDArray product =
        rows.multiply(columns)
            .multiply(n)
            .add(sums.multiply(n * (n - 1) / 2))
            .add(n * (n - 1) * (2 * n - 1) / 6);
    expectClose("the product", sums.matmul(sums), product, 0);

    NDArray system = sums.add(NDArray.eye(n, n, 0, DType.FLOAT64).multiply(2 * n * n));
    expectClose("the solution", system.solve(system.matmul(rows)), rows, 1e-8);
    expectClose("exp and log", rows.divide(n).exp().log(), rows.divide(n), 1e-14);
    expectCancellation(system);
    for (String format : formats) {
      expectRoundTrip(format, rows);
    }
    if (formats.contains("h5")) {
      expectRefusalOfCutHdf5(rows);
    }

    for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"))) {
      if (mapping.matches(".*/lib(openblas|blas|lapack|gfortran)[^/]*")) {
        throw new AssertionError("the system's library is loaded: " + mapping);
      }
    }
    System.out.println("Multiplied and solved at order " + n + ", and saved as " + formats);
  }

  private static void expectClose(String what, NDArray found, NDArray wanted, double tolerance) {
    double error = found.subtract(wanted).abs().max().getDouble();
    if (!found.shape().equals(wanted.shape()) || !(error <= tolerance)) {
      throw new AssertionError(what + " has shape " + found.shape() + " and is off by " + error);
    }
  }

  /** This unwinds through the plug-in, which may have a C++ runtime of its own. */
  private static void expectCancellation(NDArray matrix) {
    Progress.Listener stop =
        (name, fraction) -> {
          throw new IllegalStateException(name);
        };
    try {
      Progress.watch(stop, () -> matrix.svd());
    } catch (IllegalStateException expected) {
      return;
    }
    throw new AssertionError("the listener did not stop the decomposition");
  }

  private static void expectRoundTrip(String format, NDArray array) throws IOException {
    Path file = Files.createTempDirectory(Path.of("."), "saved").resolve("array." + format);
    ArrayFiles.save(file, array, new SaveOptions().compress(true));
    expectClose("the ." + format + " file", ArrayFiles.load(file), array, 0);
  }

  /** The plug-in throws this, and the library catches it. */
  private static void expectRefusalOfCutHdf5(NDArray array) throws IOException {
    Path file = Files.createTempDirectory(Path.of("."), "cut").resolve("array.h5");
    ArrayFiles.save(file, array);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 200));
    try {
      ArrayFiles.load(file);
    } catch (LongaxisException.BadFormat expected) {
      return;
    }
    throw new AssertionError("the start of an HDF5 file was taken for all of it");
  }
}
