package org.longaxis.spark

import org.longaxis.DType
import org.longaxis.scaladsl._

/** The matrix x'x of a sharded x, in float64.
  *
  * It is exact only to the rounding of its largest eigenvalue, which would drown the small ones.
  * So a solver takes those that stand clear of it, and seeks the rest at right angles to them.
  */
private object Gram {

  /** The rounding, as a share of the largest eigenvalue. */
  val Noise: Double = 256 * math.ulp(1.0)

  /** From the largest value down, with a row for each vector. */
  final case class Eigenpairs(values: NDArray, vectors: NDArray) {
    def count: Long = values.size
    def roots: NDArray = values.maximum(0).sqrt()
    def take(n: Long): Eigenpairs = Eigenpairs(values(0L until n), vectors(0L until n))
    def inTermsOf(basis: NDArray): Eigenpairs = copy(vectors = vectors %*% basis)

    def ++(later: Eigenpairs): Eigenpairs = Eigenpairs(
      NDArray.concat(Seq(values, later.values)),
      NDArray.concat(Seq(vectors, later.vectors))
    )

    /** How many are known to within a tolerance. */
    def clearCount(tolerance: Double): Long =
      (values > values(0) * (Noise / tolerance).min(0.01)).countNonzero().toLong
  }

  def eigenpairsOf(symmetric: NDArray): Eigenpairs = {
    val rising = symmetric.eigh()
    Eigenpairs(rising.eigenvalues.flip(0), rising.eigenvectors.transpose().flip(0))
  }

  /** Whether products of this size, and those of far smaller singular values, lose nothing to the
    * ends of float64's range.
    */
  def isInRange(products: NDArray): Boolean = {
    val size = products.abs().max().toDouble
    1e-100 < size && size < 1e100
  }

  /** Each row of `vectors` times x'x. */
  def times(x: ShardedArray, vectors: NDArray): NDArray = total(x, vectors.size) { shard =>
    shard.matmul(vectors.transpose(), DType.FLOAT64).transpose().matmul(shard, DType.FLOAT64)
  }

  /** In one pass, unless the singular values span more than the tolerance allows. There are none
    * if x'x is out of range.
    */
  def leadingEigenpairs(x: ShardedArray, k: Long, tolerance: Double): Option[Eigenpairs] =
    Some(of(x)).filter(isInRange).map(eigenpairsOf).map { first =>
      val floor = first.values(0).toDouble * Noise * Noise
      def leading(all: Eigenpairs, wanted: Long): Eigenpairs = {
        val clear = all.clearCount(tolerance)
        if (clear >= wanted || all.values(0).toDouble <= floor) all.take(wanted)
        else {
          val basis = all.vectors(clear until all.count)
          val rest = x.mapTo(RowType(DType.FLOAT64, Vector(all.count - clear))) {
            _.matmul(basis.transpose(), DType.FLOAT64)
          }
          all.take(clear) ++ leading(eigenpairsOf(of(rest)).inTermsOf(basis), wanted - clear)
        }
      }
      leading(first, k)
    }

  private def of(x: ShardedArray): NDArray = total(x, x.shape.get(1) * x.shape.get(1)) { shard =>
    shard.transpose().matmul(shard, DType.FLOAT64)
  }

  private def total(x: ShardedArray, size: Long)(part: NDArray => NDArray): NDArray = scoped {
    val sums = Partials.reduce(x.occupied, size) { shard =>
      Seq(part(shard.compute()).expandDims(0))
    }(_.map(Fold.across))
    sums.head.squeeze(0)
  }
}
