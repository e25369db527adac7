package org.longaxis.usage

import java.nio.file.Path

import org.longaxis.Shape
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

/** The README of each release in tests/fixtures says what its folder holds. */
class StoredFolderTest extends ClusterSuite {
  private def folderOf(release: String) = Path.of(getClass.getResource(s"/$release/saved").toURI)

  private def assertIntact(found: ShardedArray): Unit = {
    assertEquals(found.offsets, Vector(0L, 2L, 2L, 5L))
    assertSame(found.collect(), NDArray.of(Array.tabulate(15)(i => 5 * i * i), Shape.of(5, 3)))
  }

  test("a folder that release 1.0 saved opens with its shards") {
    assertIntact(ShardedArray.load(context, folderOf("1.0")))
  }

  test("one that release 1.1 saved through Hadoop opens too, mounted or not") {
    assertIntact(ShardedArray.load(context, folderOf("1.1")))
    assertIntact(ShardedArray.load(context, ObjectStore.url(folderOf("1.1"))))
  }
}
