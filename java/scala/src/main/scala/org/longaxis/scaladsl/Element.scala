package org.longaxis.scaladsl

import scala.reflect.ClassTag

import org.longaxis.{DType, NDArray => JavaArray, Shape}

/** A primitive type whose arrays carry elements in and out. */
final class Element[A] private (
    private[scaladsl] val dtype: DType,
    private[scaladsl] val of: (Array[A], Shape) => JavaArray,
    private[scaladsl] val all: JavaArray => Array[A],
    private[scaladsl] val read: (JavaArray, Long, Array[A]) => Unit,
    private[scaladsl] val write: (JavaArray, Long, Array[A]) => Unit
)(implicit private[scaladsl] val tag: ClassTag[A])

object Element {
  implicit val boolean: Element[Boolean] =
    new Element(DType.BOOL, JavaArray.of(_, _), _.toBooleanArray, _.read(_, _), _.write(_, _))
  implicit val byte: Element[Byte] =
    new Element(DType.INT8, JavaArray.of(_, _), _.toByteArray, _.read(_, _), _.write(_, _))
  implicit val short: Element[Short] =
    new Element(DType.INT16, JavaArray.of(_, _), _.toShortArray, _.read(_, _), _.write(_, _))
  implicit val int: Element[Int] =
    new Element(DType.INT32, JavaArray.of(_, _), _.toIntArray, _.read(_, _), _.write(_, _))
  implicit val long: Element[Long] =
    new Element(DType.INT64, JavaArray.of(_, _), _.toLongArray, _.read(_, _), _.write(_, _))
  implicit val float: Element[Float] =
    new Element(DType.FLOAT32, JavaArray.of(_, _), _.toFloatArray, _.read(_, _), _.write(_, _))
  implicit val double: Element[Double] =
    new Element(DType.FLOAT64, JavaArray.of(_, _), _.toDoubleArray, _.read(_, _), _.write(_, _))
}
