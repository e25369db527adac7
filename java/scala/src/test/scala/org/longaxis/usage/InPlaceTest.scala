package org.longaxis.usage

import scala.collection.mutable

import org.longaxis.{DType, LongaxisException, NDArray => JavaArray, Shape}
import org.longaxis.scaladsl._

class InPlaceTest extends ArraySuite {
  private class Model(val weights: NDArray, var state: NDArray)

  test("each element gets what Scala gives a number") {
    val values = Seq(1L, 2L, 13L)
    val cases = Seq[(NDArray => Unit, Long => Long)](
      (_ += 3, _ + 3),
      (_ -= NDArray(3), _ - 3),
      (_ *= 3L, _ * 3),
      (_ %= 3, _ % 3),
      (_ **= 2, v => v * v),
      (_ &= 6, _ & 6),
      (_ |= 6, _ | 6),
      (_ ^= 6, _ ^ 6),
      (_ <<= 40, _ << 40),
      (_ >>= 1, _ >> 1),
      (_.floorDivideInPlace(2), _ / 2)
    )
    for ((change, each) <- cases) {
      val x = NDArray(values)
      change(x)
      assertEquals(longs(x), values.map(each))
    }
  }

  test("a val keeps its dtype, and its views see the change") {
    val x = NDArray(Seq(Seq(2f, 4f), Seq(6f, 8f)))
    val row = x(1)
    x /= NDArray(2.0)
    x %*%= x
    assertEquals(x.dtype, DType.FLOAT32)
    assertEquals(row.toArray[Float].toSeq, Seq(15f, 22f))
  }

  test("a parameter, a field and a loop variable change in place") {
    val x = NDArray(0)
    val model = new Model(x, x)
    def bump(array: NDArray): Unit = array += 1
    bump(x)
    model.weights += 10
    for (array <- Seq(x)) array += 100
    assertEquals(longs(x), Seq(111L))
  }

  test("a var gets a new array, of any dtype and shape") {
    val first = NDArray(1)
    var total = first
    total += NDArray(0.5, 1.5)
    assertEquals((total.dtype, total.shape), (DType.FLOAT64, Shape.of(2)))
    assertEquals(total.toArray[Double].toSeq, Seq(1.5, 2.5))
    assertEquals(longs(first), Seq(1L))
  }

  test("so do a var field and an item of a collection") {
    val first = NDArray(1)
    val (model, array, map) = (new Model(first, first), Array(first), mutable.Map("w" -> first))
    model.state += 1
    array(0) += 2
    map("w") += 3
    assertEquals(Seq(first, model.state, array(0), map("w")).flatMap(longs), Seq(1L, 2L, 3L, 4L))
  }

  test("the named methods change a var in place") {
    val model = new Model(NDArray(0), NDArray(1))
    val earlier = model.state
    model.state.addInPlace(1)
    assertEquals(longs(earlier), Seq(2L))
  }

  test("a subscripted array is written back") {
    val x = NDArray.arange(4).reshape(Seq(2, 2))
    x(x > 1) += 10
    x(NDArray(0)) -= 1
    x(NDArray(1), NDArray(0)) *= 2
    x(::, 1) += 100
    assertEquals(longs(x), Seq(-1L, 100L, 24L, 113L))
  }

  test("so is one with any number of subscripts that update takes") {
    val x = NDArray.zeros(Seq(1, 1, 1, 2), dtype = DType.INT64)
    val first = NDArray(0)
    x(0) += 1
    x(0, ::, 0) += 10
    x(0, 0, 0, 1) += 100
    x(first, first, first) += 1000
    assertEquals(longs(x), Seq(1011L, 1111L))
  }

  test("a result that has no name cannot be changed and lost") {
    assert(compileErrors("NDArray(1).copy() += 1").contains("+= is not a member"))
    assert(compileErrors("def w = NDArray(1); w += 1").contains("+= is not a member"))
  }

  test("no view is left to close") {
    val owner = NDArray(1)
    var released = false
    val release: Runnable = () => released = true
    val x =
      NDArray.fromJava(JavaArray.wrap(owner.asJava.address, owner.dtype, owner.shape, release))
    x += 1
    x.close()
    assert(released)
    assertEquals(longs(owner), Seq(2L))
  }

  test("what out refuses is refused, and changes nothing") {
    val x = NDArray(1, 2)
    val repeated = x.broadcastTo(Seq(3, 2))
    intercept[LongaxisException.InvalidArgument](x /= 2)
    intercept[LongaxisException.InvalidArgument](x += repeated)
    intercept[LongaxisException.ReadOnly](repeated += 1)
    assertEquals(longs(x), Seq(1L, 2L))
  }
}
