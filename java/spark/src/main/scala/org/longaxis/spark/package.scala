package org.longaxis

/** Arrays that are sharded over a Spark cluster. Start from [[spark.ShardedArray]] in Scala, and
  * from [[spark.JavaShardedArray]] in Java.
  */
package object spark {

  /** Like `require`, whose words would come before ours. */
  private[spark] def refuseUnless(condition: Boolean, message: => String): Unit =
    if (!condition) throw new IllegalArgumentException(message)
}
