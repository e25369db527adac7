package org.longaxis.usage

import java.nio.file.Path

import org.longaxis.Shape
import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

/** tests/fixtures/1.0/README.md says what the folder holds. */
class StoredFolderTest extends ClusterSuite {
  test("a folder that release 1.0 saved opens with its shards") {
    val found = ShardedArray.load(context, Path.of(getClass.getResource("/1.0/saved").toURI))
    assertEquals(found.offsets, Vector(0L, 2L, 2L, 5L))
    assertSame(found.collect(), NDArray.of(Array.tabulate(15)(i => 5 * i * i), Shape.of(5, 3)))
  }
}
