package org.longaxis;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** The seeds that a thread gives to random operators within {@link Longaxis#withSeed}. */
final class Seeds {
  private static final ThreadLocal<SplittableRandom> SOURCE = new ThreadLocal<>();

  private Seeds() {}

  static <T> T with(long seed, Supplier<T> work) {
    SplittableRandom earlier = SOURCE.get();
    SOURCE.set(new SplittableRandom(seed));
    try {
      return work.get();
    } finally {
      SOURCE.set(earlier);
    }
  }

  /** Restarts the stream that this thread draws from: its own, or else the process's. */
  static void restart(long seed) {
    if (SOURCE.get() == null) {
      CApi.lx_seed(seed);
    } else {
      SOURCE.set(new SplittableRandom(seed));
    }
  }

  /** Where the seed stands among the arguments of an operator's signature, or -1. */
  static int positionIn(String signature) {
    int start = signature.indexOf(", seed: ");
    return start < 0 ? -1 : signature.substring(0, start).split(", \\w+: ").length;
  }

  /** The arguments with a seed at {@code position}, if they lack one and this thread has some. */
  static Object[] supplied(Object[] arguments, int position) {
    SplittableRandom source = SOURCE.get();
    boolean isListed = position < arguments.length;
    if (source == null || isListed && arguments[position] != null) {
      return arguments;
    }
    // By name, since the arguments between the last one and the seed must keep their defaults.
    int place = isListed ? position : arguments.length;
    Object[] seeded = Arrays.copyOf(arguments, Math.max(arguments.length, place + 1));
    long seed = source.nextLong();
    seeded[place] = isListed ? seed : new Arguments.Named(CApi.seed_name(), seed);
    return seeded;
  }
}
