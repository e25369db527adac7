package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.longaxis.ArrayAssertions.assertRefused;
import static org.longaxis.Gradients.noGrad;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.longaxis.LongaxisException.InvalidArgument;
import org.longaxis.LongaxisException.OutOfRange;

@SuppressWarnings("try")
class GradientsTest {
  private final NDArray x = NDArray.of(new double[] {1, 2, 3}).track();

  private static void assertDoubles(NDArray actual, double... expected) {
    assertArrayEquals(expected, actual.toDoubleArray());
  }

  private static long liveBytesOnceCollected() {
    System.gc();
    Handle.releaseUnreachable();
    return Longaxis.liveBytes();
  }

  @Test
  void eachInputGetsItsGradientThoughAScopeClosedWhatLayBetween() {
    NDArray scale = NDArray.of(new double[] {10}).track();
    List<NDArray> slopes = Scope.compute(() -> x.multiply(x).multiply(scale).sum()).grad(x, scale);
    assertDoubles(slopes.get(0), 20, 40, 60);
    assertDoubles(slopes.get(1), 14);
  }

  @Test
  void detachMakesAConstantAndACotangentWeighs() {
    GradOptions weights = new GradOptions().cotangent(NDArray.of(new double[] {1, 0, -1}));
    assertDoubles(x.multiply(x.detach()).grad(List.of(x), weights).get(0), 1, 0, -3);
  }

  @Test
  void noGradPutsTheEarlierStateBack() {
    noGrad(
        () -> {
          noGrad(() -> {});
          assertFalse(x.add(1).isTracked());
          assertFalse(x.unstack().get(0).isTracked());
        });
    assertThrows(OutOfRange.class, () -> noGrad(() -> x.sum(1)));
    assertTrue(Gradients.isRecording());
    assertTrue(x.add(1).isTracked());
  }

  @Test
  void noGradIsOneThreads() {
    assertTrue(noGrad(() -> CompletableFuture.supplyAsync(() -> x.add(1)).join()).isTracked());
  }

  @Test
  void descentChangesAVariableInPlace() {
    for (int step = 0; step < 3; step++) {
      try (Scope scope = Scope.open()) {
        NDArray slope = x.multiply(x).sum().grad(x).get(0);
        noGrad(() -> x.subtractInPlace(slope.divide(4)));
      }
    }
    assertDoubles(x, 1 / 8.0, 2 / 8.0, 3 / 8.0);
  }

  @Test
  void aRecordedChangeInPlaceIsAnErrorAtGrad() {
    NDArray y = x.add(1);
    y.multiplyInPlace(2);
    assertRefused(InvalidArgument.class, "written into", () -> y.sum().grad(x));
  }

  @Test
  void changingAKeptArrayIsAnErrorAtGrad() {
    NDArray square = x.multiply(x);
    x.setDouble(new long[] {0}, 5);
    assertRefused(InvalidArgument.class, "changed in place", () -> square.grad(x));
  }

  @Test
  void theCollectorFreesALongChain() {
    NDArray one = NDArray.ones(1).track();
    long before = liveBytesOnceCollected();
    NDArray power = one;
    for (int i = 0; i < 20_000; i++) {
      power = power.multiply(one);
    }
    assertTrue(liveBytesOnceCollected() > before + 20_000);
    assertEquals(20_001, power.grad(one).get(0).getDouble(0));
    power = null;
    assertTrue(liveBytesOnceCollected() <= before);
  }
}
