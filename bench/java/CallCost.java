// The calls of bench/c/call_cost.c, from Java, and copies to and from the heap.
//
//   ./dev exec java bench/java/CallCost.java
import org.longaxis.DType;
import org.longaxis.NDArray;
import org.longaxis.Shape;

public final class CallCost {
  private static final long NANOS_FOR_EACH = 3_000_000_000L;
  private static final int SMALL_CALLS = 2000;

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

  /** Prints the best round: the others were warming up the compiler, or were disturbed. */
  private static void time(String name, int calls, Runnable call) {
    long best = Long.MAX_VALUE;
    for (long end = System.nanoTime() + NANOS_FOR_EACH; System.nanoTime() - end < 0; ) {
      long start = System.nanoTime();
      for (int i = 0; i < calls; i++) {
        call.run();
      }
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.printf("%-22s %12.3f us%n", name, best / 1e3 / calls);
  }
}
