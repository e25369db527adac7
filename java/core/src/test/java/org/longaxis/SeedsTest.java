package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.longaxis.ArrayAssertions.assertAlike;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SeedsTest {
  private static double draw() {
    return NDArray.uniform(Shape.of()).getDouble();
  }

  /** With the seed left off the end of the arguments, and with none in its place. */
  private static double[] draws() {
    NDArray pool = NDArray.uniform(Shape.of(100), new UniformOptions().low(1).high(2));
    return new double[] {draw(), draw(), pool.shuffle().getDouble(0)};
  }

  @Test
  void aBlockDrawsTheSameValuesEachTime() {
    double[] first = Longaxis.withSeed(1, SeedsTest::draws);
    assertArrayEquals(first, Longaxis.withSeed(1, SeedsTest::draws));
    double[] other = Longaxis.withSeed(2, SeedsTest::draws);
    assertEquals(6, Stream.of(first, other).flatMapToDouble(Arrays::stream).distinct().count());
  }

  @Test
  void otherThreadsAndInnerBlocksLeaveItsStreamAlone() {
    double disturbed =
        Longaxis.withSeed(
            1,
            () -> {
              CompletableFuture.supplyAsync(SeedsTest::draw).join();
              Longaxis.withSeed(2, SeedsTest::draw);
              return draw();
            });
    assertEquals(Longaxis.withSeed(1, SeedsTest::draw), disturbed);
  }

  @Test
  void aBlockLeavesGivenSeedsAndTheProcessStreamAlone() {
    UniformOptions seeded = new UniformOptions().seed(7);
    NDArray expected = NDArray.uniform(Shape.of(3), seeded);
    assertAlike(expected, Longaxis.withSeed(1, () -> NDArray.uniform(Shape.of(3), seeded)));

    Longaxis.seed(7);
    Longaxis.withSeed(
        1,
        () -> {
          Longaxis.seed(8);
          return draw();
        });
    assertAlike(expected, NDArray.uniform(Shape.of(3)));
  }
}
