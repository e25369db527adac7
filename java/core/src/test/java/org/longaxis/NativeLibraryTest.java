package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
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

  private static Path locationOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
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

  /** In a JVM of its own, since this one must map only the bundled libraries. */
  @Test
  void classLoadersShareANamedFolderAndLeaveNoFiles(@TempDir Path work) throws Exception {
    Path classes = locationOf(NDArray.class);
    Path libraries = classes.resolve("../../../lib").normalize();
    Path output = work.resolve("output.txt");
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xcheck:jni",
                "--enable-native-access=ALL-UNNAMED",
                "-Dlongaxis.library.path=" + libraries,
                "-Dlongaxis.tmpdir=" + folder,
                "--class-path=" + classes + File.pathSeparator + locationOf(SeveralLoaders.class),
                SeveralLoaders.class.getName())
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertTrue(jvm.waitFor(2, TimeUnit.MINUTES));
    } finally {
      jvm.destroyForcibly();
    }
    String hdf5Sum = Files.exists(libraries.resolve("liblongaxis_hdf5.so")) ? "6" : "none";
    String each = "own exception, own listener, own deleter, rank 3, HDF5 sum " + hdf5Sum + "\n";
    assertEquals(each.repeat(SeveralLoaders.COUNT), Files.readString(output));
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
