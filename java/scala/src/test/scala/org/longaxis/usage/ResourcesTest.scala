package org.longaxis.usage

import java.nio.file.Files

import scala.collection.immutable.SeqMap
import scala.util.Using

import org.longaxis.{DType, LoadMode, LongaxisException, Shape}
import org.longaxis.scaladsl._

class ResourcesTest extends ArraySuite {
  private val file = FunFixture[java.nio.file.Path](
    _ => Files.createTempFile("longaxis-test", ".data"),
    Files.delete(_)
  )

  test("Using closes an array, and each array of a result") {
    val x = NDArray(3, 1, 2)
    val best = Using.resource(x)(_.topk(1))
    assert(x.isClosed)
    assertEquals(Using.resource(best)(each => longs(each.values)), Seq(3L))
    assert(best.values.isClosed && best.indices.isClosed)
  }

  test("scoped closes all but what it returns or keeps") {
    var made = Seq.empty[NDArray]
    val (doubled, named) = scoped {
      made = Seq(NDArray(1L), NDArray(2L).keep())
      (made.head * 2, Map("sum" -> Some(made.head + made.last)))
    }
    assertEquals(made.map(_.isClosed), Seq(true, false))
    assertEquals(longs(doubled), Seq(2L))
    assertEquals(named("sum").map(longs), Some(Seq(3L)))
  }

  test("scoped takes a result that refers to itself") {
    val result = scoped {
      val cycle = Array[AnyRef](NDArray(1L), null)
      cycle(1) = cycle
      cycle
    }
    assert(!result.head.asInstanceOf[NDArray].isClosed)
  }

  test("scoped leaves a lazy result unevaluated") {
    assertEquals(scoped(LazyList.from(1)).head, 1)
  }

  test("a listener hears from a long call, and can end it") {
    val endless = NDArray(1.0).broadcastTo(1L << 44)
    interceptMessage[IllegalStateException]("sum") {
      withProgress((name, _) => throw new IllegalStateException(name))(endless.sum())
    }
  }

  file.test("arrays come back from a file by name, in order") { path =>
    val arrays = SeqMap("z" -> NDArray(1L), "a" -> NDArray(2L), "m" -> NDArray(3L))
    ArrayFiles.saveAll(path, arrays, compress = true)
    val loaded = ArrayFiles.loadAll(path).toSeq.map { case (name, x) => name -> longs(x) }
    assertEquals(loaded, Seq("z" -> Seq(1L), "a" -> Seq(2L), "m" -> Seq(3L)))
    assertEquals(longs(ArrayFiles.loadMember(path, "m")), Seq(3L))
  }

  file.test("only a save to .npz takes compression") { path =>
    intercept[LongaxisException.InvalidArgument] {
      ArrayFiles.save(path.resolveSibling("x.npy"), NDArray(1L), compress = true)
    }
  }

  file.test("creating over a file takes overwrite") { path =>
    ArrayFiles.save(path, NDArray(1L))
    intercept[LongaxisException.IoFailure](ArrayFiles.create(path, Shape.of(2)))
    ArrayFiles.create(path, Shape.of(2), DType.INT8, overwrite = true).close()
    assertEquals(longs(ArrayFiles.load(path)), Seq(0L, 0L))
  }

  file.test("metadata is read and written back") { path =>
    val model = path.resolveSibling(s"${path.getFileName}.safetensors")
    ArrayFiles.save(model, NDArray(1L), metadata = Some(Map("format" -> "pt")))
    ArrayFiles.saveAll(model, ArrayFiles.loadAll(model))
    assertEquals(ArrayFiles.loadMetadata(model), SeqMap("format" -> "pt"))
    Files.delete(model)
  }

  file.test("writes to a created file reach it") { path =>
    Using.resource(ArrayFiles.create(path, Shape.of(3), DType.INT16, overwrite = true)) { x =>
      x(-1) = 258
      ArrayFiles.flush(x)
    }
    assertEquals(longs(ArrayFiles.load(path, LoadMode.MAP)), Seq(0L, 0L, 258L))
    val lastBytes = ArrayFiles.loadRaw(path, DType.UINT8, offset = Files.size(path) - 2)
    assertEquals(longs(lastBytes), Seq(2L, 1L))
    val swapped = ArrayFiles.loadRaw(path, DType.INT16, bigEndian = true)
    assertEquals(swapped(-1).toLong, 513L)
  }
}
