package org.longaxis.usage

import java.nio.file.{Files, Path}
import java.util.Comparator

import scala.util.Using

import org.longaxis.{DType, LoadMode, Shape}
import org.longaxis.scaladsl._

class FormatsTest extends ArraySuite {
  private val inFolder = FunFixture[Path](
    _ => Files.createTempDirectory("longaxis-test"),
    folder =>
      Using.resource(Files.walk(folder))(_.sorted(Comparator.reverseOrder()).forEach(Files.delete))
  )
  private def matrix = NDArray.arange(4).reshape(Seq(2, 2))

  inFolder.test("a Zarr has the chunks that it was saved with") { folder =>
    val (one, all) = (folder.resolve("one.zarr"), folder.resolve("all.zarr"))
    val row = Some(Shape.of(1, 2))
    ArrayFiles.save(one, matrix, chunks = row)
    ArrayFiles.saveAll(all, Map("m" -> ArrayFiles.load(one, LoadMode.MAP)), chunks = row)
    assertEquals(ArrayFiles.members(one).map(_.chunks), Seq(row))
    val info = MemberInfo("m", Some(DType.INT64), Some(matrix.shape), row, None, None)
    assertEquals(ArrayFiles.members(all), Seq(info))
    assertAlike(ArrayFiles.loadMember(all, "m"), matrix)
  }

  inFolder.test("a table keeps its names") { folder =>
    val path = folder.resolve("t.tsv")
    ArrayFiles.save(path, matrix, rowNames = Seq("u", "v"), columnNames = Seq("a", "b"))
    assertEquals(ArrayFiles.loadLabels(path, axis = 0), Seq("u", "v"))
    val second = ReadOptions(namedColumns = Seq("b"))
    assertEquals(longs(ArrayFiles.load(path, options = second)), Seq(1L, 3L))
  }

  inFolder.test("each option reaches the reader of text") { folder =>
    val path = Files.writeString(folder.resolve("t.txt"), "9\n0|1|2\n7|?|1,5\n8|3|?\n")
    val options = ReadOptions(
      dtype = Some(DType.FLOAT32),
      separator = Some('|'),
      decimal = Some(','),
      header = Some(true),
      rowNames = Some(true),
      skipLines = Some(1),
      columns = Seq(1),
      missingWords = Seq("?")
    )
    val column = ArrayFiles.loadAll(path, options = options).values.head
    assertEquals(column.dtype, DType.FLOAT32)
    assertEquals(column.toArray[Float].mkString(" "), "1.5 NaN")
  }
}
