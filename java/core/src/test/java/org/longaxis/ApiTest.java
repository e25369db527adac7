package org.longaxis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.longaxis.ArrayAssertions.assertLongs;
import static org.longaxis.ArrayAssertions.assertRefused;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.longaxis.LongaxisException.Closed;
import org.longaxis.LongaxisException.DeviceFailure;
import org.longaxis.LongaxisException.InvalidArgument;
import org.longaxis.LongaxisException.OutOfRange;

class ApiTest {
  private final NDArray matrix = NDArray.arange(6).reshape(2, 3);

  @Test
  void overloadsAndOptionsReachTheirArguments() {
    assertLongs(matrix.sum(1), 3, 12);
    assertEquals(DType.INT8, matrix.sum(0, DType.INT8).dtype());
    assertEquals(Shape.of(1, 1), matrix.sum(new SumOptions().axis(0, 1).keepdims(true)).shape());
    assertLongs(matrix.topk(1, 0).values(), 3, 4, 5);
    assertLongs(matrix.topk(2, new TopkOptions().withoutAxis().largest(false)).indices(), 0, 1);
    assertLongs(matrix.greater(3).where(true, false), 0, 0, 0, 0, 1, 1);
    assertLongs(matrix.delete(Slice.of(0, 2), 1), 2, 5);
    assertLongs(NDArray.concat(NDArray.arange(1), NDArray.arange(2)), 0, 0, 1);
    NDArray column = matrix.slice(Subscript.ellipsis(), Subscript.at(0), Subscript.newAxis());
    assertEquals(Shape.of(2, 1), column.shape());
    assertLongs(Longaxis.invoke("sum", matrix, null, DType.INT16).get(0), 15);
  }

  @Test
  void aListMayBeLong() {
    long[] values = LongStream.range(0, 1000).toArray();
    var parts = LongStream.of(values).mapToObj(i -> NDArray.of(new long[] {i})).toList();
    assertLongs(NDArray.concat(parts), values);
    assertLongs(NDArray.stack(NDArray.of(values).unstack()), values);
    assertEquals(List.of(), NDArray.zeros(0).unstack());
  }

  @Test
  void countsAndChoicesGoByPosition() {
    assertLongs(matrix.roll(1, 1), 2, 0, 1, 5, 3, 4);
    assertLongs(matrix.roll(new long[] {1, 1}, new long[] {0, 1}), 5, 3, 4, 2, 0, 1);
    assertLongs(NDArray.arange(3).pad(1, 2, PadMode.WRAP), 2, 0, 1, 2, 0, 1);
    assertLongs(matrix.clip(1, 4), 1, 1, 2, 3, 4, 4);
    assertLongs(matrix.indexSelect(NDArray.arange(2), NDArray.arange(1, 3)), 1, 5);
    assertRefused(
        InvalidArgument.class, "LoadMode", () -> Longaxis.invoke("pad", matrix, 1, 1, LoadMode.MAP));
  }

  @Test
  void nullsThrow() {
    List<Executable> calls =
        List.of(
            () -> matrix.add((NDArray) null),
            () -> matrix.add((Number) null),
            () -> matrix.astype(null),
            () -> matrix.sum((long[]) null),
            () -> matrix.sum((SumOptions) null),
            () -> matrix.slice(Slice.ALL, null),
            () -> matrix.getLong((long[]) null),
            () -> matrix.setLong(null, 0),
            () -> matrix.read(0, (long[]) null),
            () -> matrix.write(0, (LongBuffer) null),
            () -> new SumOptions().out(null),
            () -> NDArray.zeros((Shape) null),
            () -> NDArray.concat(matrix, null),
            () -> NDArray.wrap(1, null, Shape.of(0), () -> {}),
            () -> ArrayFiles.load(null),
            () -> ArrayFiles.load(Path.of("x.npy"), null),
            () -> DLPack.export(null),
            () -> Longaxis.invoke(null));
    calls.forEach(call -> assertThrows(NullPointerException.class, call));
  }

  @Test
  void closedArraysThrow() {
    NDArray closed = NDArray.arange(3);
    closed.close();
    List<Executable> calls =
        List.of(
            closed::sum,
            closed::shape,
            closed::address,
            closed::toLongArray,
            () -> closed.getLong(0),
            () -> matrix.add(closed),
            () -> matrix.sum(new SumOptions().axis(0).out(closed)),
            () -> NDArray.concat(matrix, closed),
            () -> DLPack.export(closed));
    calls.forEach(call -> assertRefused(Closed.class, "closed", call));
  }

  @Test
  void mismatchesThrowByTheirKind() {
    assertRefused(InvalidArgument.class, "(2, 3)", () -> matrix.add(NDArray.ones(2)));
    assertRefused(InvalidArgument.class, "32", () -> NDArray.zeros(new long[33]));
    assertRefused(InvalidArgument.class, "BigDecimal", () -> matrix.add(BigDecimal.ONE));
    assertRefused(InvalidArgument.class, "String", () -> Longaxis.invoke("sum", "x"));
    assertRefused(InvalidArgument.class, "list", () -> Longaxis.invoke("concat", List.of(1)));
    assertRefused(InvalidArgument.class, "'größe'", () -> Longaxis.invoke("größe"));
    assertRefused(OutOfRange.class, "axis", () -> matrix.sum(2));
    assertRefused(DeviceFailure.class, "cuda:999", () -> matrix.toDevice(Device.cuda(999)));
  }

  @Test
  void settingsAndDevicesAreThoseOfTheLibrary() {
    Longaxis.setThreads(3);
    assertEquals(3, Longaxis.threads());
    Longaxis.setThreads(0);
    assertEquals(Device.CPU, matrix.device());
    assertEquals(0, Device.CPU.stream());
    assertEquals(1, Device.Kind.CPU.count());
    assertEquals(Longaxis.memoryLimit(), Device.CPU.describe().totalBytes());
    assertTrue(Longaxis.version().matches("\\d+\\.\\d+\\.\\d+"));
    assertTrue(Set.of("avx512", "avx2", "neon", "baseline").contains(Longaxis.simdTarget()));
  }

  @Test
  void whatDescribesAnArrayIsSerializable() throws Exception {
    List<Object> values =
        List.of(Shape.of(3, (1L << 53) + 1), DType.BFLOAT16, Device.cuda(2), Slice.from(1));
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(values);
    }
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      assertEquals(values, in.readObject());
    }
    assertEquals("[(3, 9007199254740993), bfloat16, cuda:2, 1:]", values.toString());
  }

  @Test
  void theJniLayerIsPrivate() {
    assertFalse(Modifier.isPublic(CApi.class.getModifiers()));
    assertFalse(Modifier.isPublic(CApiJNI.class.getModifiers()));
    assertArrayEquals(new Class<?>[0], CApi.class.getInterfaces());
  }

  /** Otherwise std(0, 1) would give a correction where sum(0, 1) gives a second axis. */
  @Test
  void noNumberFollowsAnAxisWhereSeveralAxesMayBeGiven() {
    List<Method> methods = List.of(Operators.class.getMethods());
    Set<String> takeAxes =
        methods.stream()
            .filter(Method::isVarArgs)
            .filter(method -> Arrays.equals(method.getParameterTypes(), new Object[] {long[].class}))
            .map(Method::getName)
            .collect(Collectors.toSet());
    Set<Class<?>> afterAnAxis =
        methods.stream()
            .filter(method -> takeAxes.contains(method.getName()))
            .map(Method::getParameterTypes)
            .filter(types -> types.length > 1 && types[0] == long.class)
            .map(types -> types[1])
            .filter(type -> !type.getName().endsWith("Options"))
            .collect(Collectors.toSet());
    assertEquals(Set.of(DType.class), afterAnAxis);
  }

  @Test
  void aSmallStackIsEnough() throws Exception {
    long n = 123_203;
    FutureTask<Long> task =
        new FutureTask<>(() -> NDArray.arange(n, 0.0, -1).sort().cumsum().getLong(n / 2));
    new Thread(null, task, "small stack", 256 << 10).start();
    assertEquals((n / 2 + 1) * (n / 2 + 2) / 2, task.get());
  }

  /** The generator has a list of the names that it must leave to NDArray. */
  @Test
  void noOperatorSharesItsNameWithAHandWrittenMethod() {
    Set<String> shared = namesIn(NDArray.class);
    shared.retainAll(namesIn(Operators.class));
    assertEquals(Set.of(), shared);
  }

  private static Set<String> namesIn(Class<?> type) {
    return Stream.of(type.getDeclaredMethods()).map(Method::getName).collect(Collectors.toSet());
  }
}
