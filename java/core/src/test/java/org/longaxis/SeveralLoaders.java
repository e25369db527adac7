package org.longaxis;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A program for NativeLibraryTest, which prints what works in each of several class loaders. */
public final class SeveralLoaders implements Supplier<String> {
  static final int COUNT = 4;

  /** Loads the native library. */
  public SeveralLoaders() {
    Longaxis.version();
  }

  /**
   * Loads in all at once, and only then uses each, so that none can borrow from the latest.
   *
   * @param arguments none
   * @throws Exception if a load fails
   */
  public static void main(String[] arguments) throws Exception {
    List<FutureTask<Supplier<?>>> loads =
        Stream.generate(() -> new FutureTask<Supplier<?>>(SeveralLoaders::inNewLoader))
            .limit(COUNT)
            .toList();
    loads.forEach(load -> new Thread(load).start());
    for (var load : loads) {
      load.get();
    }
    for (var load : loads) {
      System.out.println(load.get().get());
    }
  }

  private static Supplier<?> inNewLoader() throws ReflectiveOperationException {
    URL[] classes =
        Stream.of(NDArray.class, SeveralLoaders.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    var loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader());
    return (Supplier<?>)
        loader.loadClass(SeveralLoaders.class.getName()).getConstructor().newInstance();
  }

  @Override
  public String get() {
    long rank = NDArray.eye(3).matrixRank().getLong();
    return "%s, %s, %s, rank %d, HDF5 sum %s"
        .formatted(exception(), listener(), deleter(), rank, hdf5Sum());
  }

  private static String exception() {
    try {
      return NDArray.ones(2).sum(1).toString();
    } catch (LongaxisException.OutOfRange expected) {
      return "own exception";
    }
  }

  private static String listener() {
    Progress.Listener cancel =
        (operation, fraction) -> {
          throw new IllegalStateException("own listener");
        };
    try {
      return Progress.watch(cancel, () -> NDArray.arange(7).broadcastTo(1L << 45, 7).sum() + "");
    } catch (IllegalStateException expected) {
      return expected.getMessage();
    }
  }

  private static String deleter() {
    var released = new AtomicBoolean();
    try (NDArray owner = NDArray.ones(1)) {
      NDArray.wrap(owner.address(), owner.dtype(), owner.shape(), () -> released.set(true)).close();
    }
    return released.get() ? "own deleter" : "no deleter";
  }

  private static String hdf5Sum() {
    Path libraries = Path.of(System.getProperty("longaxis.library.path"));
    if (!Files.exists(libraries.resolve("liblongaxis_hdf5.so"))) {
      return "none";
    }
    ArrayFiles.save(Path.of("sample.h5"), NDArray.arange(4));
    return ArrayFiles.load(Path.of("sample.h5")).sum().toString();
  }
}
