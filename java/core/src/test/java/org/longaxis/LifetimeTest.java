package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.io.File;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Timeout;
import org.longaxis.LongaxisException.Closed;
import org.longaxis.LongaxisException.OutOfMemory;

@SuppressWarnings("try")
@Timeout(120)
class LifetimeTest {
  private static final long MIB = 1 << 20;

  private final long limit = Longaxis.memoryLimit();

  @BeforeEach
  void dropTheGarbageOfOtherTests() {
    System.gc();
    Handle.releaseUnreachable();
  }

  @AfterEach
  void restoreLimit() {
    Longaxis.setMemoryLimit(limit);
  }

  private static NDArray mebibytes(long count) {
    return NDArray.zeros(Shape.of(count * MIB), DType.UINT8);
  }

  private static long collectionCount() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  @Test
  void closeFreesOnceNoViewIsLeft() {
    long before = Longaxis.liveBytes();
    NDArray x = mebibytes(8);
    long withArray = Longaxis.liveBytes();
    assertEquals(8 * MIB / 1024, (withArray - before) / 1024);
    NDArray view = x.slice(Slice.from(1));
    x.close();
    x.close();
    assertEquals(withArray, Longaxis.liveBytes());
    assertEquals(0, view.getLong(0));
    view.close();
    assertEquals(before, Longaxis.liveBytes());
    assertEquals("(closed)", x.toString());
  }

  @Test
  void keepHandsAnArrayToTheEnclosingScope() {
    NDArray outside = NDArray.ones(1);
    NDArray once;
    NDArray twice;
    try (Scope outer = Scope.open()) {
      NDArray dropped;
      try (Scope inner = Scope.open()) {
        dropped = NDArray.ones(1);
        once = NDArray.ones(1).keep().keep();
        twice = outer.keep(NDArray.ones(1));
        outside.keep();
      }
      assertTrue(dropped.isClosed());
      assertFalse(once.isClosed());
    }
    assertTrue(once.isClosed());
    assertFalse(twice.isClosed());
    assertFalse(outside.isClosed());
  }

  @Test
  void aScopeClosesAllThatALongLoopLeftOpen() {
    List<NDArray> open = new ArrayList<>();
    try (Scope scope = Scope.open()) {
      for (int i = 0; i < 1000; i++) {
        NDArray.ones(1).close();
        open.add(NDArray.ones(1));
      }
    }
    assertTrue(open.stream().allMatch(NDArray::isClosed));
  }

  @Test
  void aScopeOwnsEachArrayOfAList() {
    List<NDArray> parts;
    try (Scope scope = Scope.open()) {
      parts = NDArray.arange(3).unstack();
      parts.get(1).keep();
    }
    assertEquals(List.of(true, false, true), parts.stream().map(NDArray::isClosed).toList());
  }

  @Test
  void closingAScopeClosesThoseInsideIt() {
    Scope outer = Scope.open();
    Scope inner = Scope.open();
    NDArray x = NDArray.ones(1);
    outer.close();
    assertTrue(x.isClosed());
    inner.close();
    assertThrows(IllegalStateException.class, () -> inner.keep(x));
  }

  @Test
  void aScopeBelongsToItsThread() {
    NDArray foreign;
    try (Scope scope = Scope.open()) {
      foreign = CompletableFuture.supplyAsync(() -> NDArray.ones(1)).join();
      var closing = CompletableFuture.runAsync(scope::close);
      Throwable cause = assertThrows(CompletionException.class, closing::join).getCause();
      assertInstanceOf(IllegalStateException.class, cause);
    }
    assertFalse(foreign.isClosed());
  }

  @Test
  void theCleanerFreesADroppedArray() throws InterruptedException {
    long before = Longaxis.liveBytes();
    assertEquals(8 * MIB, mebibytes(8).size());
    while (Longaxis.liveBytes() > before) {
      System.gc();
      Thread.sleep(10);
    }
    assertEquals(before, Longaxis.liveBytes());
  }

  @Test
  void growthStartsACollectionLongBeforeTheLimit() {
    Longaxis.setMemoryLimit(1600 * MIB);
    for (int i = 0; i < 20; i++) {
      mebibytes(64);
      assertTrue(Longaxis.liveBytes() < 400 * MIB);
    }
  }

  @Test
  void droppedSpilledArraysStartACollection(@TempDir Path folder) {
    Longaxis.setMemoryLimit(MIB);
    Longaxis.setSpillDirectory(folder);
    try {
      for (int i = 0; i < 20; i++) {
        try (NDArray view = mebibytes(4).transpose()) {
          assertTrue(Longaxis.spilledBytes() >= view.size());
          assertTrue(Longaxis.spilledBytes() <= 12 * MIB);
        }
      }
    } finally {
      Longaxis.clearSpillDirectory();
    }
  }

  @Test
  void droppedWritableMappingsGiveBackTheirDescriptors(@TempDir Path folder) {
    Path path = folder.resolve("x.npy");
    ArrayFiles.create(path, Shape.of(1), DType.INT8).close();
    File descriptors = new File("/proc/self/fd");
    int most = descriptors.list().length + 300;
    for (int i = 0; i < 1000; i++) {
      ArrayFiles.load(path, LoadMode.MAP_WRITABLE);
      assertTrue(descriptors.list().length < most);
    }
  }

  @Test
  void droppedViewsStartACollectionThoughTheyHoldNoBytes() {
    Longaxis.setMemoryLimit(160 * MIB);
    NDArray x = NDArray.ones(1);
    int most = Handle.openCount() + 20_000;
    for (int i = 0; i < 100_000; i++) {
      x.transpose();
      assertTrue(Handle.openCount() < most);
    }
  }

  @Test
  void aLoopThatClosesItsArraysIsNotCollectedEachTime() {
    Longaxis.setMemoryLimit(1600 * MIB);
    long before = collectionCount();
    for (int i = 0; i < 50; i++) {
      try (NDArray x = mebibytes(400)) {
        x.transpose().close();
      }
    }
    assertTrue(collectionCount() - before < 10);
  }

  @Test
  void aChainOutsideAScopeStartsNoCollection() {
    Longaxis.setMemoryLimit(1500 * MIB);
    NDArray v = NDArray.ones(1 << 20);
    long before = collectionCount();
    for (int i = 0; i < 300; i++) {
      assertEquals(3 << 20, v.multiply(2).add(1).sum().getDouble());
    }
    assertEquals(before, collectionCount());
  }

  @Test
  void aRefusalStartsACollectionAndThenNamesTheLimit() {
    Longaxis.setMemoryLimit(Longaxis.liveBytes() + 1000 * MIB);
    try (NDArray held = mebibytes(700)) {
      for (int i = 0; i < 4; i++) {
        assertEquals(200 * MIB, mebibytes(200).size());
      }
      assertRefused(OutOfMemory.class, "" + Longaxis.memoryLimit(), () -> mebibytes(400));
    }
  }

  @Test
  void aTemporarySurvivesCollectionsDuringItsCall() throws Exception {
    AtomicInteger collections = new AtomicInteger();
    FutureTask<Void> collecting =
        new FutureTask<>(
            () -> {
              while (collections.incrementAndGet() < 60) {
                System.gc();
                Thread.sleep(5);
              }
              return null;
            });
    new Thread(collecting).start();
    do {
      assertEquals(1 << 16, NDArray.ones(1 << 16).sum().getLong());
    } while (!collecting.isDone());
    collecting.get();
  }

  @Test
  void anArrayIsClosedForEachThreadThatClosesIt() {
    List<NDArray> arrays = Stream.generate(() -> NDArray.ones(1)).limit(20_000).toList();
    Runnable closeAll =
        () -> {
          for (NDArray x : arrays) {
            x.close();
            assertTrue(x.isClosed());
          }
        };
    var other = CompletableFuture.runAsync(closeAll);
    closeAll.run();
    other.join();
  }

  @Test
  void aCallThatRacesCloseIsRightOrThrows() {
    for (int round = 0; round < 200; round++) {
      NDArray x = NDArray.ones(1 << 16);
      var closing = CompletableFuture.runAsync(x::close);
      assertThrows(
          Closed.class,
          () -> {
            while (true) {
              assertEquals(1 << 16, x.sum().getLong());
            }
          });
      closing.join();
    }
  }
}
