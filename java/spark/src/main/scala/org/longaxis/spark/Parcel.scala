package org.longaxis.spark

import java.io._

import scala.util.Using

import org.longaxis.{NDArray => JavaArray}

/** A value that may hold arrays, as bytes. It outlives the arrays that it was made from, and takes
  * native memory only in the scope that opens it.
  *
  * @param original keeps Spark from discarding a broadcast that only the bytes refer to
  */
private final class Parcel[A](@transient val original: A) extends Serializable {
  private val bytes = Parcel.pack(original)

  def open(): A = Parcel.unpack[A](bytes)
}

/** What Spark collects, shuffles or caches for us is bare bytes, which Kryo need not be told of. */
private object Parcel {
  def pack(value: Any): Array[Byte] = {
    val buffer = new ByteArrayOutputStream
    Using.resource(new ObjectOutputStream(buffer))(_.writeObject(value))
    buffer.toByteArray
  }

  def unpack[A](bytes: Array[Byte]): A =
    Using.resource(new ScopedInput(bytes))(_.readObject().asInstanceOf[A])
}

/** Reads arrays into the current scope. */
private final class ScopedInput(bytes: Array[Byte])
    extends ObjectInputStream(new ByteArrayInputStream(bytes)) {
  enableResolveObject(true): Unit

  override def resolveObject(found: AnyRef): AnyRef = found match {
    case array: JavaArray => Using.resource(array)(_.reshape(array.shape))
    case other            => other
  }

  /** Only the thread's loader knows the application's JARs. It does not know `int` and its like. */
  override def resolveClass(description: ObjectStreamClass): Class[_] =
    try Class.forName(description.getName, false, Thread.currentThread.getContextClassLoader)
    catch { case _: ClassNotFoundException => super.resolveClass(description) }
}
