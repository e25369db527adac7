package org.longaxis;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;

/** Runs an operator by name. Every generated method ends here. */
final class Call {
  private static final int MOST_RESULTS = 4;

  private Call() {}

  /** Takes over {@code arguments}, which go by position. Those left out take their defaults. */
  static NDArray[] run(String operator, Object[] arguments) {
    // A copy of each list keeps its arrays reachable, whatever becomes of the list.
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof List<?> list) {
        arguments[i] = arraysOf(list);
      }
    }
    try {
      return adopt(Collector.allocating(() -> invoke(operator, arguments)));
    } finally {
      Reference.reachabilityFence(arguments);
    }
  }

  static Object[] joined(Object[] required, Object[] optional) {
    Object[] all = Arrays.copyOf(required, required.length + optional.length);
    System.arraycopy(optional, 0, all, required.length, optional.length);
    return all;
  }

  private static NDArray[] arraysOf(List<?> list) {
    try {
      return list.toArray(new NDArray[0]);
    } catch (ArrayStoreException other) {
      throw new LongaxisException.InvalidArgument("a list must hold only arrays");
    }
  }

  private static long[] invoke(String operator, Object[] arguments) {
    long[] handles = new long[MOST_RESULTS];
    CApi.lx_invoke(operator, Arguments.encode(arguments), handles);
    return handles;
  }

  private static NDArray[] adopt(long[] handles) {
    int count = 0;
    while (count < handles.length && handles[count] != 0) {
      count++;
    }
    NDArray[] results = new NDArray[count];
    for (int i = 0; i < count; i++) {
      results[i] = new NDArray(handles[i]);
    }
    return results;
  }
}
