package org.longaxis.usage

import org.longaxis.DType
import org.longaxis.scaladsl._

/** The suites are outside the API's package, so that they see only what a user does. */
abstract class ArraySuite extends munit.FunSuite {
  protected def longs(array: NDArray): Seq[Long] = array.toArray[Long].toSeq

  protected def assertAlike(actual: NDArray, expected: NDArray): Unit = {
    assertEquals((actual.shape, actual.dtype), (expected.shape, expected.dtype))
    if (expected.dtype != DType.FLOAT64) assertEquals(longs(actual), longs(expected))
    else
      for ((got, wanted) <- actual.toArray[Double].zip(expected.toArray[Double]))
        assertEqualsDouble(got, wanted, if (wanted.isFinite) 1e-14 * wanted.abs else 0)
  }
}
