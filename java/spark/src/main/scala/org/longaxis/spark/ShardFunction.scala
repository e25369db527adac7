package org.longaxis.spark

import java.util.concurrent.ThreadLocalRandom

import org.longaxis.Longaxis

/** A user's function, which may be run many times for one shard and must give the same each time.
  * So each shard has a random stream of its own, for the operators that are given no seed.
  */
private final class ShardFunction[F](function: F) extends Serializable {
  private val shipped = new Parcel(function)
  private val streams = new RandomStreams

  def on[A](span: Span)(call: F => A): A = streams.of(span.index)(call(shipped.open()))
}

/** A random stream for each shard, which starts at the same place in every task. */
private final class RandomStreams extends Serializable {
  private val seed = ThreadLocalRandom.current.nextLong()

  def of[A](shard: Int)(work: => A): A = Longaxis.withSeed(seed + shard, () => work)
}
