package org.longaxis.usage

import java.io.ObjectInputStream

import scala.util.Using

import org.longaxis.Shape
import org.longaxis.scaladsl._

/** tests/fixtures/1.0/README.md says what the stream holds. */
class StoredArraysTest extends ArraySuite {
  test("an array that release 1.0 serialized comes back") {
    val stream = new ObjectInputStream(getClass.getResourceAsStream("/1.0/array.ser"))
    val found = Using.resource(stream)(_.readObject().asInstanceOf[NDArray])
    assertAlike(found, NDArray.of(Array[Short](0, 5, 20, 45, 80, 125), Shape.of(2, 3)))
  }
}
