package org.longaxis.usage

import org.longaxis.{DType, LongaxisException, PadMode, Shape, Slice}
import org.longaxis.scaladsl._
import org.longaxis.scaladsl.Subscript.{Ellipsis, NewAxis}

class SyntaxTest extends ArraySuite {
  private def matrix = NDArray.arange(6).reshape(Seq(2, 3))

  test("symbols take arrays and numbers on either side") {
    val x = NDArray(1L, 2L, 4L)
    assertEquals(longs((x + x) * 3 - 1), Seq(5L, 11L, 23L))
    assertEquals(longs(10 - x), Seq(9L, 8L, 6L))
    assertEquals((1.0 / x).toArray[Double].toSeq, Seq(1, 0.5, 0.25))
    assertEquals((x * 0.5f).toArray[Double].toSeq, Seq(0.5, 1, 2))
    assertEquals(longs(x(x >= 2)), Seq(2L, 4L))
    assertEquals(longs(x(2L === x)), Seq(2L))
    assertEquals(longs(x(x =!= 2)), Seq(1L, 4L))
  }

  test("each element gets what Scala gives a number") {
    val values = Seq(1L, 2L, 5L)
    val x = NDArray(values: _*)
    val cases = Seq[(NDArray, Long => Long)](
      (x % 3, _ % 3),
      (7 % x, 7 % _),
      (x ** 2, v => v * v),
      (2 ** x, 1L << _),
      (-x, -_),
      (+x, +_),
      (~x, ~_),
      (x & 6, _ & 6),
      (6 | x, 6 | _),
      (x ^ 6, _ ^ 6),
      (x << 40, _ << 40),
      (64L >> x, 64L >> _)
    )
    for ((actual, each) <- cases) assertEquals(longs(actual), values.map(each))
    assertEquals(longs(x(x > 1 & !(x > 2))), Seq(2L))
  }

  test("the matrix product binds like any other") {
    assertEquals(longs(1 + matrix %*% NDArray(1L, 10L, 100L)), Seq(211L, 544L))
  }

  test("lists are Seqs, and choices are enums") {
    val rows = scoped(matrix.unstack())
    assertEquals(rows.map(longs).toList, List(Seq(0L, 1L, 2L), Seq(3L, 4L, 5L)))
    assertEquals(longs(rows.head.pad(1, mode = PadMode.EDGE)), Seq(0L, 0L, 1L, 2L, 2L))
    assertEquals(matrix.tile(Seq(2, 1)).shape, Shape.of(4, 3))
  }

  test("index arrays pick and write together") {
    val x = matrix
    val (rows, columns) = (NDArray(1, 0), NDArray(2, 1))
    assertEquals(longs(x(rows, columns)), Seq(5L, 1L))
    x(NDArray(1)) = 7
    x(rows, columns) = NDArray(8, 9)
    assertEquals(longs(x), Seq(0L, 9L, 2L, 7L, 7L, 8L))
    val cube = x.reshape(Seq(2, 3, 1))
    cube(rows, columns, NDArray(0)) = -1
    assertEquals(longs(cube(rows, columns, NDArray(0))), Seq(-1L, -1L))
  }

  test("arguments go by name, and have the table's defaults") {
    assertEquals(matrix.sum().toLong, 15L)
    assertEquals(matrix.sum(axis = 1, keepdims = true).shape, Shape.of(2, 1))
    assertEquals(matrix.sum(Seq(0, 1), dtype = DType.INT8).dtype, DType.INT8)
    assertEquals(matrix.mean(skip = 5).toDouble, 2.0)
    assertEquals(longs(matrix.cumsum(Some(0L))), Seq(0L, 1L, 2L, 3L, 5L, 7L))
    assertEquals(longs(matrix.topk(1).values), Seq(2L, 5L))
    val TopkResult(values, indices) = matrix.topk(k = 2, axis = None, largest = false)
    assertEquals((longs(values), longs(indices)), (Seq(0L, 1L), Seq(0L, 1L)))
  }

  test("an optional argument takes an Option") {
    val (axis, skip, seed) = (Option(1), Option(5.0), Option(7L))
    assertEquals(matrix.mean(axis, skip = skip).toArray[Double].toSeq, Seq(1, 3.5))
    assertEquals(matrix.mean(axis.filter(_ < 0), skip = skip.filter(_ < 0)).toDouble, 2.5)
    assertEquals(longs(matrix.cumsum(Some(1))), Seq(0L, 1L, 3L, 3L, 7L, 12L))
    assertAlike(NDArray.uniform(Array(2L), seed = seed), NDArray.uniform(2, seed = 7))
  }

  test("out receives the result") {
    val x = NDArray(1, 2)
    x.add(10, out = x).close()
    assertEquals(x.toArray[Int].toSeq, Seq(11, 12))
  }

  test("apply views, and update writes") {
    val x = matrix
    assertEquals(x(1, -1).toLong, 5L)
    assertEquals(x(NewAxis, Ellipsis, 0).shape, Shape.of(1, 2))
    assertEquals(longs(x(NDArray(1, 0))), Seq(3L, 4L, 5L, 0L, 1L, 2L))
    val column = x(::, 1)
    x(0, 1 to 2) = NDArray(7, 8)
    x(1) = -1
    assertEquals(longs(column), Seq(7L, -1L))
    x(x < 0) = 9
    assertEquals(longs(x), Seq(0L, 7L, 8L, 9L, 9L, 9L))
  }

  test("a range within the axis picks the positions that it lists") {
    val x = NDArray.arange(5)
    for {
      bounds <- Seq(0 to 4, -5 to -1)
      start <- bounds
      end <- bounds
      step <- Seq(-2, -1, 1, 2)
      range <- Seq(start to end by step, start until end + step.sign by step)
    } assertEquals(longs(x(range)), range.map(Math.floorMod(_, 5).toLong), range)
  }

  test("a range is refused just if it lists positions from both ends") {
    val x = NDArray.arange(5)
    for {
      start <- -5 to 4
      end <- -5 to 4
      step <- Seq(-3, -2, -1, 1, 2, 3)
      range <- Seq(start to end by step, start until end by step)
    } {
      if (range.exists(_ < 0) && range.exists(_ >= 0)) intercept[IllegalArgumentException](x(range))
      else assertEquals(longs(x(range)), range.map(Math.floorMod(_, 5).toLong), range)
    }
  }

  test("an empty range picks nothing, and a Slice may count from both ends") {
    val x = NDArray.arange(5)
    assertEquals(x(0 to -1).size, 0L)
    assertEquals(x(0L until -1L).size, 0L)
    assertEquals(longs(x(Slice.of(1, -1))), Seq(1L, 2L, 3L))
    assertEquals(longs(x(3L to Long.MaxValue)), Seq(3L, 4L))
    assertEquals(longs(x(Slice.from(-2))), Seq(3L, 4L))
    assertEquals(x(0 until 0).size, 0L)
  }

  test("null, closed and mismatched arguments throw") {
    val closed = NDArray(1)
    closed.close()
    intercept[NullPointerException](matrix + null.asInstanceOf[NDArray])
    intercept[NullPointerException](matrix.astype(null))
    intercept[LongaxisException.Closed](matrix + closed)
    intercept[LongaxisException.InvalidArgument](matrix + NDArray(1, 2))
    intercept[LongaxisException.InvalidArgument](matrix + None)
    intercept[LongaxisException.InvalidArgument](NDArray.concat(Nil))
    intercept[LongaxisException.OutOfRange](matrix(2))
  }

  test("a caller compiled when sum had only an axis still links") {
    val earlier = classOf[NDArray].getMethod("sum", classOf[Axes])
    val sums = earlier.invoke(matrix, 0: Axes).asInstanceOf[NDArray]
    assertEquals(longs(sums), Seq(3L, 5L, 7L))
  }
}
