package org.longaxis.usage

import org.longaxis.{DType, LongaxisException, Shape}
import org.longaxis.scaladsl._

class LongSizesTest extends ArraySuite {
  for (n <- Seq(1L << 31, (1L << 32) + 1, (1L << 53) + 1)) {
    test(s"$n crosses whole as an extent, an index and a bound") {
      val x = NDArray(7L).broadcastTo(n + 1)
      assertEquals(x.shape, Shape.of(n + 1))
      assertEquals(x(n).toLong, 7L)
      assertEquals(x(0L until n).size, n)
      assertEquals(x(n to 0 by -1).size, n + 1)
      assertEquals(x(0L to n by n).size, 2L)
      assert(intercept[LongaxisException.OutOfRange](x(n + 1)).getMessage.contains(s"${n + 1}"))
    }

    test(s"$n crosses whole as k") {
      assertEquals(NDArray.zeros(Seq(0, n), DType.INT8).topk(n).indices.shape, Shape.of(0, n))
    }

    test(s"$n crosses whole as a value and a seed") {
      assertEquals(longs(NDArray.full(1, n) + 1), Seq(n + 1))
      assertEquals((n - NDArray(1L))(0).toLong, n - 1)
      val options = new org.longaxis.RandintOptions().seed(java.math.BigInteger.valueOf(n))
      val fromJava = org.longaxis.Operators.randint(Shape.of(4), 0, 1000000, options)
      assertEquals(longs(NDArray.randint(4, 0, 1000000, seed = n)), fromJava.toLongArray.toSeq)
    }
  }

  test("a BigInt reaches the top of uint64") {
    val top = BigInt(2).pow(64) - 1
    val element = NDArray.full(Shape.of(), top)
    assertEquals((element.dtype, element.toBigInt), (DType.UINT64, top))
    intercept[LongaxisException.Overflow](element.toLong)
  }

  test("a real array works past 2^32") {
    scoped {
      val n = (1L << 32) + 9
      val x = NDArray.zeros(n, DType.UINT8)
      x(n - 4) = 128
      x(1L << 31 until (1L << 31) + 2) = 5
      assertEquals(x.sum().toLong, 138L)
      assertEquals(longs(x.topk(2).indices), Seq(n - 4, 1L << 31))
      assertEquals(
        x(n - 5 until n).chunks[Int](3).map(_.toSeq).toSeq,
        Seq(Seq(0, 128, 0), Seq(0, 0))
      )
      intercept[LongaxisException.Overflow](x.toArray[Byte])
    }
  }
}
