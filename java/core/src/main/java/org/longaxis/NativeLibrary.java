package org.longaxis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Loads the native libraries: those in the JAR, or those in a folder that the user names. */
final class NativeLibrary {
  private static final String FOLDER_PROPERTY = "longaxis.library.path";
  private static final String SCRATCH_PROPERTY = "longaxis.tmpdir";
  private static final String JNI_LIBRARY = "liblongaxis_jni.so";
  private static final byte[] HDF5_MAGIC = {(byte) 0x89, 'H', 'D', 'F', '\r', '\n', 0x1a, '\n'};

  private interface FolderTask {
    void runIn(Path folder) throws IOException;
  }

  private NativeLibrary() {}

  static void load() {
    String folder = System.getProperty(FOLDER_PROPERTY);
    if (folder == null) {
      loadBundled();
      return;
    }
    try {
      loadFrom(Path.of(folder));
    } catch (UnsatisfiedLinkError cause) {
      if (!isTakenByAnotherLoader(cause)) {
        throw failure("from " + folder + ", which " + FOLDER_PROPERTY + " names", cause);
      }
      loadCopyOfJniLibrary(Path.of(folder));
    }
  }

  /** Only the message tells. A copy after any other failure might link to the wrong liblongaxis. */
  private static boolean isTakenByAnotherLoader(UnsatisfiedLinkError error) {
    return String.valueOf(error.getMessage()).toLowerCase(Locale.ROOT).contains("another class");
  }

  /**
   * The JVM gives a file to only one class loader. The copy links to the liblongaxis that the first
   * one loaded, which stays loaded, and still finds its plug-ins in the original folder.
   */
  private static void loadCopyOfJniLibrary(Path original) {
    inTemporaryFolder(
        folder -> {
          Files.copy(original.resolve(JNI_LIBRARY), folder.resolve(JNI_LIBRARY));
          loadFrom(folder);
        });
  }

  private static void loadBundled() {
    List<String> names = bundledNames();
    inTemporaryFolder(
        folder -> {
          for (String name : names) {
            try (InputStream library = open(name)) {
              Files.copy(library, folder.resolve(name));
            }
          }
          loadFrom(folder);
          settlePlugins(folder);
        });
  }

  /**
   * Each load has a folder of its own, which only this user can enter. A loaded library needs no
   * name, so the folder goes at once, and not even a killed process leaves it behind.
   */
  private static void inTemporaryFolder(FolderTask task) {
    String scratch = System.getProperty(SCRATCH_PROPERTY, System.getProperty("java.io.tmpdir"));
    try {
      Path folder = Files.createTempDirectory(Path.of(scratch), "longaxis");
      try {
        task.runIn(folder);
      } finally {
        Stream.ofNullable(folder.toFile().listFiles()).flatMap(Stream::of).forEach(File::delete);
        folder.toFile().delete();
      }
    } catch (IOException | UnsatisfiedLinkError cause) {
      throw failure(
          "through %s (%s names another folder, which must allow execution)"
              .formatted(scratch, SCRATCH_PROPERTY),
          cause);
    }
  }

  /**
   * The library looks beside itself for each plug-in, once. That must happen while the folder is
   * ours, since another user could make one of the same name later.
   */
  private static void settlePlugins(Path folder) throws IOException {
    CApi.open_lapack_plugin();
    if (isUnset("LONGAXIS_CUDA_PLUGIN")) {
      Device.Kind.CUDA.count();
    }
    if (isUnset("LONGAXIS_HDF5_PLUGIN")) {
      Path sample = Files.write(folder.resolve("sample.h5"), HDF5_MAGIC);
      try {
        CApi.lx_load_metadata(sample);
      } catch (LongaxisException expected) {
        // The file is cut short, or else the plug-in did not open, which each later use will say.
      }
    }
  }

  private static boolean isUnset(String variable) {
    return System.getenv().getOrDefault(variable, "").isEmpty();
  }

  private static void loadFrom(Path folder) {
    System.load(folder.resolve(JNI_LIBRARY).toAbsolutePath().toString());
  }

  private static List<String> bundledNames() {
    try (InputStream list = open("libraries.txt")) {
      return new String(list.readAllBytes(), UTF_8).lines().toList();
    } catch (IOException cause) {
      throw failure("(" + FOLDER_PROPERTY + " can name a folder with " + JNI_LIBRARY + ")", cause);
    }
  }

  private static InputStream open(String name) throws IOException {
    String platform =
        System.getProperty("os.name").toLowerCase(Locale.ROOT)
            + "-"
            + System.getProperty("os.arch").replace("amd64", "x86_64");
    InputStream stream = NativeLibrary.class.getResourceAsStream("native/" + platform + "/" + name);
    if (stream == null) {
      throw new IOException("this JAR has no " + name + " for " + platform);
    }
    return stream;
  }

  private static UnsatisfiedLinkError failure(String where, Throwable cause) {
    var error =
        new UnsatisfiedLinkError("longaxis cannot load its native library " + where + ": " + cause);
    error.initCause(cause);
    return error;
  }
}
