package org.longaxis.usage

import scala.collection.mutable.ArrayBuffer

import org.longaxis.{DType, Shape}
import org.longaxis.scaladsl._

class ConstructionTest extends ArraySuite {
  test("an Array or a Seq gives one axis, and is copied") {
    val values = Array(1L, 2L, 3L)
    val arrays = Seq(
      NDArray(values),
      NDArray(values.toList),
      NDArray(ArrayBuffer(1L, 2L, 3L)),
      NDArray(1L to 3L),
      NDArray(values.toSeq: _*),
      NDArray[Long](1, 2, 3)
    )
    values(0) = 0
    arrays.foreach(assertAlike(_, NDArray.arange(1, 4)))
  }

  test("the dtype is that of the elements") {
    def check[A: Element](value: A, dtype: DType): Unit = {
      val array = NDArray(Seq(Seq(value)))
      assertEquals((array.dtype, array.toArray[A].toSeq), (dtype, Seq(value)))
    }
    check(true, DType.BOOL)
    check(Byte.MinValue, DType.INT8)
    check(Short.MinValue, DType.INT16)
    check(Int.MinValue, DType.INT32)
    check(Long.MinValue, DType.INT64)
    check(0.1f, DType.FLOAT32)
    check(0.1, DType.FLOAT64)
  }

  test("listed values are widened or narrowed as Scala does it") {
    assertEquals(NDArray(1, 2.5).dtype, DType.FLOAT64)
    assertEquals(NDArray[Float](1).dtype, DType.FLOAT32)
    assertEquals(NDArray[Byte](1, -2).dtype, DType.INT8)
    assertEquals(NDArray[Double]().shape, Shape.of(0))
  }

  test("each level of nesting gives an axis") {
    val cube = NDArray.arange(24).reshape(Seq(2, 3, 4))
    assertAlike(NDArray(Array.tabulate(2, 3, 4)((i, j, k) => 12L * i + 4 * j + k)), cube)
    assertAlike(NDArray(Vector.tabulate(2, 3, 4)((i, j, k) => 12L * i + 4 * j + k)), cube)
    assertAlike(NDArray(List.tabulate(3)(j => Array.tabulate(4)(4L * j + _))), cube(0))
    assertAlike(NDArray(Array(0L to 3L, 4L to 7L, 8L to 11L)), cube(0))
  }

  test("an empty level keeps the rank") {
    assertEquals(NDArray(Array.empty[Double]).shape, Shape.of(0))
    assertEquals(NDArray(Array.empty[Array[Double]]).shape, Shape.of(0, 0))
    assertEquals(NDArray(Array.ofDim[Double](2, 0, 5)).shape, Shape.of(2, 0, 0))
  }

  test("a ragged row is named") {
    interceptMessage[IllegalArgumentException](
      "row values(2) has length 1, but values(0) has length 2"
    )(NDArray(Array(Array(1, 2), Array(3, 4), Array(5))))
    interceptMessage[IllegalArgumentException](
      "row values(1)(0) has length 2, but values(0)(0) has length 1"
    )(NDArray(Seq(Seq(Seq(1)), Seq(Seq(2, 3)))))
  }

  test("a null row throws, and other elements do not compile") {
    intercept[NullPointerException](NDArray(Array(Array(1), null)))
    intercept[NullPointerException](NDArray(Array(null, Array(1))))
    assert(compileErrors("""NDArray(Seq("1"))""").contains("String is not a primitive number"))
  }

  test("a caller compiled when apply took only listed values still links") {
    val earlier = NDArray.getClass.getMethod("apply", classOf[Seq[_]], classOf[Element[_]])
    assertEquals(longs(earlier.invoke(NDArray, Seq(7), Element.int).asInstanceOf[NDArray]), Seq(7L))
  }
}
