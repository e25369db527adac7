package org.longaxis.spark

import scala.annotation.tailrec

import org.longaxis.QrMode
import org.longaxis.scaladsl._
import org.longaxis.spark.Gram.{Eigenpairs, Noise}

/** The leading eigenpairs of x'x, by block Lanczos with thick restarts. Each iteration is a job,
  * and the vectors, which are rows, stay on the driver.
  */
private final class BlockLanczos(x: ShardedArray, k: Long, tolerance: Double, maxIterations: Long) {
  import BlockLanczos._

  private val block = blockFor(k)

  /** There are none if x'x is out of range. */
  def run(seed: Scalar): Option[Eigenpairs] = {
    val none = Eigenpairs(NDArray.zeros(0), NDArray.zeros(Seq(0L, x.shape.get(1))))
    val first = start(none, NDArray.normal(Seq(block, x.shape.get(1)), seed = seed))
    Option.when(Gram.isInRange(first.products))(iterate(first, 1))
  }

  @tailrec private def iterate(state: State, iterations: Long): Eigenpairs = {
    val next = scoped(step(state, iterations))
    Seq(state.basis, state.products).foreach(_.close())
    next match {
      case Left(unfinished) => iterate(unfinished, iterations + 1)
      case Right(found)     => found
    }
  }

  private def step(state: State, iterations: Long): Either[State, Eigenpairs] = {
    val State(locked, basis, products) = state
    val weights = Gram.eigenpairsOf(basis %*% products.transpose())
    val best = weights.take(block).inTermsOf(basis)
    val images = weights.take(block).vectors %*% products
    val residuals = images - best.values.expandDims(1) * best.vectors
    val wanted = best.take(k - locked.count)
    val rounding = (locked ++ wanted).roots(0).toDouble * Noise
    val clear = wanted.clearCount(tolerance)
    lazy val shortfall = shortfallOf(wanted.roots, residuals(0L until clear), rounding)

    if (wanted.roots(0).toDouble <= rounding || clear == wanted.count && shortfall <= 1)
      Right(locked ++ wanted)
    else {
      refuseUnless(
        iterations < maxIterations,
        s"truncatedSvd: it has not converged after maxIterations = $maxIterations: " +
          s"the residual is $shortfall times what the tolerance allows; raise either"
      )
      if (shortfall <= 1) {
        val rest = NDArray.concat(Seq(best.vectors(clear until block), residuals(0L until clear)))
        Left(start(locked ++ best.take(clear), rest))
      } else if (weights.count < MostBlocks * block) Left(extend(state, residuals))
      else {
        val kept = weights.take(weights.count / 2).vectors
        Left(extend(State(locked, kept %*% basis, kept %*% products), residuals))
      }
    }
  }

  /** A locked vector's error would pass for a singular value, so it must be small beside the last
    * one that is wanted.
    */
  private def shortfallOf(roots: NDArray, residuals: NDArray, rounding: Double): Double = {
    val allowed = (roots * roots(-1) * tolerance).maximum(roots(0) * rounding)
    (residuals.vectorNorm(axis = 1) / allowed(0L until residuals.shape.get(0))).max().toDouble
  }

  private def start(locked: Eigenpairs, directions: NDArray): State = {
    val none = directions(0L until 0L)
    extend(State(locked, none, none), directions)
  }

  /** Householder's QR gives new directions even where those that were asked for are not new. */
  private def extend(state: State, directions: NDArray): State = {
    val locked = state.locked.vectors
    val all = NDArray.concat(Seq(locked, state.basis, directions))
    val fresh = all.transpose().qr(QrMode.REDUCED).q.transpose()(-block to -1L).copy()
    val products = Gram.times(x, fresh)
    val deflated = products - products %*% locked.transpose() %*% locked
    state.copy(
      basis = NDArray.concat(Seq(state.basis, fresh)),
      products = NDArray.concat(Seq(state.products, deflated))
    )
  }
}

private object BlockLanczos {
  private val MostBlocks = 6

  /** @param products those of the orthonormal `basis` with x'x, less the locked vectors' part */
  private final case class State(locked: Eigenpairs, basis: NDArray, products: NDArray)

  /** A few more than are wanted speed up the last of those. */
  private def blockFor(k: Long): Long = (k + 4 + 7) / 8 * 8

  /** The locked vectors and the basis must fit. */
  def leastOrder(k: Long): Long = (MostBlocks + 1) * blockFor(k)
}
