package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._
import org.longaxis.spark.Gram.Eigenpairs

/** The right singular vectors of x are the eigenvectors of x'x, to which each shard adds its part.
  * That matrix is formed if it is small, and otherwise only multiplied by.
  */
private object TruncatedSvd {

  /** Up to here, forming x'x costs less than the passes of an iteration. */
  private val MostDirectColumns = 2048L

  def apply(
      x: ShardedArray,
      k: Long,
      tolerance: Scalar,
      maxIterations: Long,
      seed: Scalar
  ): ShardedSvd = scoped {
    refuseUnless(x.rank == 2, s"truncatedSvd: the shape is ${x.shape}, but must have two axes")
    val (columns, available) = (x.shape.get(1), x.shape.toArray.min)
    refuseUnless(
      0 <= k && k <= available,
      s"truncatedSvd: k is $k, but a matrix of shape ${x.shape} has $available singular values"
    )
    val sample = NDArray.zeros(Seq(1, 1), x.dtype)
    val dtype = sample.truncatedSvd(0, tolerance, maxIterations, seed).s.dtype // checks the rest
    val share = tolerance.content.fold(if (dtype == DType.FLOAT32) 1e-4 else 1e-8) { stated =>
      stated.asInstanceOf[Number].doubleValue
    }
    val isDirect = columns <= MostDirectColumns.max(BlockLanczos.leastOrder(k))
    def solve(x: ShardedArray): Option[Eigenpairs] =
      if (isDirect) Gram.leadingEigenpairs(x, k, share)
      else new BlockLanczos(x, k, share, maxIterations).run(seed)

    val (s, rows) =
      if (k == 0) (NDArray.zeros(0), NDArray.zeros(Seq(0, columns)))
      else solve(x).fold(ofScaled(x, k, solve))(pairs => (pairs.roots, pairs.vectors))
    refuseUnless(
      s.astype(dtype).isfinite().all().toBoolean,
      s"truncatedSvd: the singular values are too large for $dtype; multiply x by a constant first"
    )
    val vt = if (k == 0) rows else withLargestPositive(rows)
    ShardedSvd(leftVectors(x, s, vt, dtype), s.astype(dtype), vt.astype(dtype))
  }

  /** For elements whose squares would leave the range of float64. */
  private def ofScaled(x: ShardedArray, k: Long, solve: ShardedArray => Option[Eigenpairs]) = {
    val floats = x.layout.rowType.copy(dtype = DType.FLOAT64)
    val largest = x.mapTo(floats)(_.astype(DType.FLOAT64).abs()).max().toDouble
    refuseUnless(
      largest.isFinite,
      "truncatedSvd: x holds NaN or an infinity; replace them first, as with where"
    )
    val scale = math.scalb(1.0, math.getExponent(largest).max(java.lang.Double.MIN_EXPONENT))
    Option
      .when(largest > 0)(x.mapTo(floats)(_.astype(DType.FLOAT64) / scale))
      .flatMap(solve)
      .fold((NDArray.zeros(k), NDArray.eye(k, x.shape.get(1)))) { pairs =>
        (pairs.roots * scale, pairs.vectors)
      }
  }

  private def withLargestPositive(rows: NDArray): NDArray =
    (rows.max(axis = 1, keepdims = true) < -rows.min(axis = 1, keepdims = true)).where(-rows, rows)

  /** A value that is only rounding has no direction, and gets zeros. */
  private def leftVectors(x: ShardedArray, s: NDArray, vt: NDArray, dtype: DType): ShardedArray = {
    val isNull = s <= s(0 until 1) * Gram.Noise
    x.mapTo(RowType(dtype, Vector(s.size))) { shard =>
      isNull.where(0, shard.matmul(vt.transpose(), DType.FLOAT64) / s).astype(dtype)
    }
  }
}
