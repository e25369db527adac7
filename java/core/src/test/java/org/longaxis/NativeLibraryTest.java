package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test loads the classes afresh, as an application server would. */
class NativeLibraryTest {
  @TempDir Path folder;

  @AfterEach
  void clearProperties() {
    System.clearProperty("longaxis.tmpdir");
    System.clearProperty("longaxis.library.path");
  }

  private static Object callInNewLoader(String method) throws Exception {
    URL[] classes = {NDArray.class.getProtectionDomain().getCodeSource().getLocation()};
    try (var loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
      return loader.loadClass(Longaxis.class.getName()).getMethod(method).invoke(null);
    }
  }

  private static void assertLoadFails(String words) {
    Throwable error =
        assertThrows(InvocationTargetException.class, () -> callInNewLoader("version")).getCause();
    assertInstanceOf(UnsatisfiedLinkError.class, error);
    assertTrue(error.getMessage().contains(words), error.getMessage());
  }

  @Test
  void classLoadersShareOneLibraryAndLeaveNoFiles() throws Exception {
    Longaxis.setThreads(7);
    try {
      System.setProperty("longaxis.tmpdir", folder.toString());
      List<FutureTask<Object>> loads =
          Stream.generate(() -> new FutureTask<>(() -> callInNewLoader("threads")))
              .limit(4)
              .toList();
      loads.forEach(load -> new Thread(load).start());
      for (FutureTask<Object> load : loads) {
        assertEquals(7, load.get());
      }
    } finally {
      Longaxis.setThreads(0);
    }
    assertArrayEquals(new String[0], folder.toFile().list());
  }

  @Test
  void bundledLibrariesHaveNamesOfTheirOwn() throws IOException {
    assertEquals(1, NDArray.ones(1).size());
    List<String> mapped = Files.readAllLines(Path.of("/proc/self/maps"));
    for (String library : List.of("liblongaxis", "libsleef")) {
      assertTrue(mapped.stream().anyMatch(line -> line.contains(library + "-longaxis-")), library);
      assertFalse(mapped.stream().anyMatch(line -> line.contains(library + ".so")), library);
    }
  }

  @Test
  void aFailedLoadSaysWhatIsMissing() {
    System.setProperty("longaxis.tmpdir", folder.resolve("absent").toString());
    assertLoadFails("longaxis.tmpdir");
    System.setProperty("longaxis.library.path", folder.toString());
    assertLoadFails(folder.resolve("liblongaxis_jni.so").toString());
  }
}
