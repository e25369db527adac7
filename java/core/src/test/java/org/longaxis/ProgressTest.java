package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.longaxis.LongaxisException.Cancelled;
import org.longaxis.LongaxisException.OutOfMemory;

@Timeout(120)
class ProgressTest {
  /** Its sum would take hours. */
  private final NDArray endless = NDArray.ones(1).broadcastTo(1L << 44);

  private static Executable watchedSum(NDArray x, Progress.Listener listener) {
    return () -> Progress.watch(listener, () -> x.sum());
  }

  @Test
  void anInterruptCancelsAndTheNextCallWorks() throws Exception {
    CountDownLatch running = new CountDownLatch(1);
    FutureTask<Long> task =
        new FutureTask<>(
            () -> {
              Executable sum = watchedSum(endless, (operation, fraction) -> running.countDown());
              assertRefused(Cancelled.class, "sum", sum);
              assertTrue(Thread.interrupted());
              return NDArray.ones(1).broadcastTo(1L << 28).sum().getLong();
            });
    Thread thread = new Thread(task);
    thread.start();
    running.await();
    thread.interrupt();
    assertEquals(1L << 28, task.get());
  }

  @Test
  void anInterruptNeedsNoListener() {
    Thread.currentThread().interrupt();
    assertThrows(Cancelled.class, endless::sum);
    assertTrue(Thread.interrupted());
  }

  @Test
  void aListenerHearsRisingFractionsUntilItThrows() {
    List<Double> heard = new ArrayList<>();
    Error enough = new Error();
    Progress.Listener listener =
        (operation, fraction) -> {
          assertEquals("sum", operation);
          heard.add(fraction);
          if (heard.size() == 5) {
            throw enough;
          }
        };
    assertSame(enough, assertThrows(Error.class, watchedSum(endless, listener)));
    assertEquals(heard.stream().sorted().toList(), heard);
    assertTrue(0 < heard.get(4) && heard.get(4) < 1);
  }

  /** A call into {@code out} would be applied twice. */
  @Test
  void aRefusalInAListenerDoesNotRepeatTheCall() {
    AtomicInteger reports = new AtomicInteger();
    Progress.Listener listener =
        (operation, fraction) -> {
          reports.incrementAndGet();
          NDArray.zeros(1L << 50);
        };
    assertRefused(OutOfMemory.class, "zeros", watchedSum(endless, listener));
    assertEquals(1, reports.get());
  }

  @Test
  void aListenerMayUseTheLibraryAndCloseTheOperand() {
    AtomicInteger released = new AtomicInteger();
    NDArray one = NDArray.ones(1);
    NDArray wrapped =
        NDArray.wrap(one.address(), one.dtype(), one.shape(), released::incrementAndGet);
    NDArray operand = wrapped.broadcastTo(1L << 44);
    wrapped.close();
    Progress.Listener listener =
        (operation, fraction) -> {
          operand.close();
          assertEquals(0, released.get());
          throw new IllegalStateException("heard " + one.add(1).getLong(0));
        };
    assertRefused(IllegalStateException.class, "heard 2", watchedSum(operand, listener));
    assertEquals(1, released.get());
    one.close();
  }
}
