package org.longaxis.usage

import java.nio.file.{Files, Path}

import org.longaxis.scaladsl._
import org.longaxis.spark.ShardedArray

class PathsTest extends ClusterSuite {
  private def sharded = shard(NDArray.arange(3), Seq(3))

  test("a URL is refused as a Path, and makes no local folder") {
    for (scheme <- Seq("s3a", "hdfs", "file")) {
      val url = Path.of(s"$scheme://bucket/out")
      assertRefused(s"load: $url is a URL", "as a String")(ShardedArray.load(context, url))
      assertRefused(s"save: $url is a URL", "as a String")(sharded.save(url))
      assert(!Files.exists(url.getName(0)))
    }
  }

  test("a message does not show the secret in a URL") {
    val absent = ObjectStore.url(Path.of("/absent/a@b.npy"))
    val calls = Seq[() => Any](
      () => ShardedArray.load(context, absent.replace("//", "//user:secret@")),
      () => ShardedArray.load(context, Path.of("store://user:se/cret@bucket/absent")),
      () => ShardedArray.load(context, Path.of("store://secret@bucket/absent"))
    )
    for (message <- calls.map(call => intercept[Exception](call()).getMessage))
      assert(message.contains("/bucket/absent") && !message.contains("cret"), message)
  }

  inFolder.test("a file: URL, or a String on the default file system, is mapped") { folder =>
    sharded.save(s"file://$folder/a b")
    assert(Files.exists(folder.resolve("a b/part-000000.npy")))
    val found = ShardedArray.load(context, s"$folder/a b")
    assertEquals(found.toRDD((x, _) => x.isReadOnly).collect().toSeq, Seq(true))
  }

  inFolder.test("a name that says another format is refused") { folder =>
    for (name <- Seq("o.parquet", "o.zarr", "o.csv", "o.tsv.gz", "o.H5", "o.npz", "o.safetensors"))
      assertRefused(name, ".npy files")(sharded.save(folder.resolve("new").resolve(name)))
    assertEquals(folder.toFile.list.toSeq, Nil)
  }

  inFolder.test("a source of another format is refused, whatever its name") { folder =>
    for (name <- Seq("x.csv", "x.npz", "x.zarr"))
      ArrayFiles.save(folder.resolve(name), NDArray.eye(2))
    def assertNotLoaded(name: String, words: String) =
      assertRefused(name, words)(ShardedArray.load(context, folder.resolve(name)))
    assertNotLoaded("x.csv", "is not a .npy file")
    assertNotLoaded("x.npz", "is not a .npy file")
    assertRefused("holds no .npy files")(ShardedArray.load(context, folder))
    Files.move(folder.resolve("x.zarr"), folder.resolve("x.npy"))
    assertRefused("x.npy is not a .npy file")(ShardedArray.load(context, folder))
  }

  inFolder.test("other names with a dot or a colon are folders like any") { folder =>
    for (name <- Seq("o.npy", "run.2", "at:/noon", "o.csv/inner")) {
      sharded.save(folder.resolve(name))
      assertSame(ShardedArray.load(context, folder.resolve(name)).collect(), NDArray.arange(3))
    }
  }
}
