package org.longaxis;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** The library as a whole. Its settings hold for the process, whatever the class loader. */
public final class Longaxis {
  private Longaxis() {}

  /** {@return the native library's version, as major.minor.patch} */
  public static String version() {
    return CApi.lx_version();
  }

  /** {@return the instruction set of the CPU kernels, such as {@code avx2}} */
  public static String simdTarget() {
    return CApi.lx_simd_target();
  }

  /** {@return the most threads that one call may use} */
  public static int threads() {
    return Math.toIntExact(CApi.lx_threads());
  }

  /**
   * Limits the threads of one call.
   *
   * @param count 1 to 1024, or 0 for the default
   */
  public static void setThreads(int count) {
    CApi.lx_set_threads(count);
  }

  /** {@return the host bytes that arrays and the record of gradients hold, but not files} */
  public static long liveBytes() {
    return CApi.lx_live_bytes();
  }

  /** {@return the bytes that spilled arrays hold on the disk} */
  public static long spilledBytes() {
    return CApi.lx_spilled_bytes();
  }

  /** {@return the budget for live bytes} */
  public static long memoryLimit() {
    return CApi.lx_memory_limit();
  }

  /**
   * Sets the budget, past which an allocation spills or is refused.
   *
   * @param bytes the most live bytes
   */
  public static void setMemoryLimit(long bytes) {
    CApi.lx_set_memory_limit(bytes);
    Collector.restart();
  }

  /** {@return where arrays that would pass the budget go, if anywhere} */
  public static Optional<Path> spillDirectory() {
    return Optional.ofNullable(CApi.lx_spill_directory());
  }

  /**
   * Lets an array that would pass the budget live in an unnamed file instead.
   *
   * @param directory where such files go
   */
  public static void setSpillDirectory(Path directory) {
    CApi.lx_set_spill_directory(Objects.requireNonNull(directory, "directory"));
  }

  /** Turns spilling off. Arrays that have spilled stay where they are. */
  public static void clearSpillDirectory() {
    CApi.lx_set_spill_directory(null);
  }

  /**
   * Restarts the stream that random operators use when they get no seed. Within {@link
   * #withSeed}, that is this thread's own.
   *
   * @param seed any 64 bits
   */
  public static void seed(long seed) {
    Seeds.restart(seed);
  }

  /**
   * Runs some work with a random stream of its own. Operators on this thread that get no seed take
   * one from there, so the work draws the same values each time, whatever other threads do.
   *
   * @param <T> the type of the result
   * @param seed any 64 bits
   * @param work what to run
   * @return what the work returns
   */
  public static <T> T withSeed(long seed, Supplier<T> work) {
    return Seeds.with(seed, work);
  }

  /**
   * Runs an operator by name, for layers built on this one.
   *
   * @param operator its name in C without the prefix, such as {@code topk_mask}
   * @param arguments by position, of the types that its methods take, with null for none and a
   *     {@code Subscript[]} for subscripts; any left off the end take their defaults
   * @return its results
   */
  public static List<NDArray> invoke(String operator, Object... arguments) {
    Objects.requireNonNull(operator, "operator");
    return List.of(Call.run(operator, Arrays.copyOf(arguments, arguments.length, Object[].class)));
  }
}
