package org.longaxis.usage

import org.longaxis.LongaxisException
import org.longaxis.scaladsl._

class GradientsTest extends ArraySuite {
  private def doubles(array: NDArray): Seq[Double] = array.toArray[Double].toSeq

  test("each input gets its gradient") {
    val (x, scale) = (NDArray(1.0, 2.0, 3.0).track(), NDArray(10.0).track())
    val slopes = scoped((x * x * scale).sum().grad(Seq(x, scale)))
    assertEquals(slopes.map(doubles).toList, List(Seq(20.0, 40.0, 60.0), Seq(14.0)))
  }

  test("noGrad ends with its body, even one that throws") {
    val x = NDArray(1.0).track()
    assert(!noGrad(x + 1).isTracked)
    intercept[LongaxisException.OutOfRange](noGrad(x(1)))
    assert((x + 1).isTracked)
  }

  test("descent changes a variable in place, which spoils an earlier result") {
    val w = NDArray(8.0, -16.0).track()
    val earlier = w * w
    for (_ <- 1 to 3) scoped {
      val slope = (w * w).sum().grad(Seq(w)).head
      noGrad(w -= 0.25 * slope)
    }
    assertEquals(doubles(w), Seq(1.0, -2.0))
    intercept[LongaxisException.InvalidArgument](earlier.grad(Seq(w)))
  }
}
