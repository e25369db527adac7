package org.longaxis;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs an operator by name. Every generated method ends here. */
final class Call {
  /** With the address of the library's own copy of its name, a call converts no text. */
  private record Operator(long name, long resultCount, int seedPosition) {
    boolean givesList() {
      return resultCount < 0;
    }

    Object[] seeded(Object[] arguments) {
      return seedPosition < 0 ? arguments : Seeds.supplied(arguments, seedPosition);
    }
  }

  private static final Map<String, Operator> TABLE = readTable();

  private Call() {}

  /** Takes over {@code arguments}, which go by position. Those left out take their defaults. */
  static NDArray[] run(String name, Object[] arguments) {
    Operator operator = TABLE.get(name);
    if (operator == null) {
      throw new LongaxisException.InvalidArgument("there is no operator '" + name + "'");
    }
    // A copy of each list keeps its arrays reachable, whatever becomes of the list.
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof List<?> list) {
        arguments[i] = arraysOf(list);
      }
    }
    // Seeded once, so that a call that is repeated for lack of memory draws the same values.
    Object[] seeded = operator.seeded(arguments);
    try {
      return adopt(Collector.allocating(() -> invoke(operator, seeded)));
    } finally {
      Reference.reachabilityFence(arguments);
    }
  }

  static Object[] joined(Object[] required, Object[] optional) {
    Object[] all = Arrays.copyOf(required, required.length + optional.length);
    System.arraycopy(optional, 0, all, required.length, optional.length);
    return all;
  }

  private static Map<String, Operator> readTable() {
    Map<String, Operator> table = new HashMap<>();
    for (long i = 0; i < CApi.lx_operator_count(); i++) {
      long name = CApi.operator_name(i);
      int seedPosition = Seeds.positionIn(CApi.operator_signature(i));
      table.put(CApi.text_at(name), new Operator(name, CApi.result_count(i), seedPosition));
    }
    return table;
  }

  private static NDArray[] arraysOf(List<?> list) {
    try {
      return list.toArray(new NDArray[0]);
    } catch (ArrayStoreException other) {
      throw new LongaxisException.InvalidArgument("a list must hold only arrays");
    }
  }

  private static long[] invoke(Operator operator, Object[] arguments) {
    long[] words = Arguments.encode(arguments);
    if (operator.givesList()) {
      return CApi.invoke_list(operator.name(), words, Gradients.isRecording());
    }
    long[] handles = new long[Math.toIntExact(operator.resultCount())];
    CApi.invoke(operator.name(), words, Gradients.isRecording(), handles);
    return handles;
  }

  private static NDArray[] adopt(long[] handles) {
    NDArray[] results = new NDArray[handles.length];
    for (int i = 0; i < handles.length; i++) {
      results[i] = new NDArray(handles[i]);
    }
    return results;
  }
}
