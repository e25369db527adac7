// Times small calls, a large one, and copies to and from the heap. call_cost.c is its twin.
//
//   ./dev exec java bench/java/CallCost.java
import java.util.Arrays;
import org.longaxis.DType;
import org.longaxis.NDArray;
import org.longaxis.Shape;

public final class CallCost {
  private static final int ROUNDS = 15;
  private static final int SMALL_CALLS = 200_000;

  private CallCost() {}

  public static void main(String[] args) {
    try (NDArray small = NDArray.ones(Shape.of(16), DType.FLOAT32);
        NDArray large = NDArray.ones(Shape.of(1L << 28), DType.FLOAT32)) {
      time("add, 16 elements", SMALL_CALLS, () -> small.add(small).close());
      time("sum, 16 elements", SMALL_CALLS, () -> small.sum().close());
      time("sum, 2^28 elements", 1, () -> large.sum().close());
      float[] heap = new float[1 << 26];
      time("read, 2^26 elements", 1, () -> large.read(0, heap));
      time("write, 2^26 elements", 1, () -> large.write(0, heap));
    }
  }

  /** Prints the median round, which leaves out those that warm up the compiler. */
  private static void time(String name, int calls, Runnable call) {
    double[] micros = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      for (int i = 0; i < calls; i++) {
        call.run();
      }
      micros[round] = (System.nanoTime() - start) / 1e3 / calls;
    }
    Arrays.sort(micros);
    System.out.printf("%-22s %12.3f us%n", name, micros[ROUNDS / 2]);
  }
}
