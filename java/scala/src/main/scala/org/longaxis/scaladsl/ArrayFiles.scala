package org.longaxis.scaladsl

import java.nio.file.Path

import scala.collection.immutable.{SeqMap, VectorMap}
import scala.jdk.CollectionConverters._

import org.longaxis.{ArrayFiles => JavaFiles, DType, LoadMode, Order, Shape}
import org.longaxis.{LoadRawOptions, SaveAllOptions, SaveOptions}

/** Arrays in files, as `org.longaxis.ArrayFiles` describes them. */
object ArrayFiles {

  /** The only array of a file. */
  def load(path: Path, mode: LoadMode = LoadMode.COPY): NDArray =
    NDArray.fromJava(JavaFiles.load(path, mode))

  /** One array of a file, without reading the others. */
  def loadMember(path: Path, name: String, mode: LoadMode = LoadMode.COPY): NDArray =
    NDArray.fromJava(JavaFiles.loadMember(path, name, mode))

  /** Every array of a file, in its order. */
  def loadAll(path: Path, mode: LoadMode = LoadMode.COPY): SeqMap[String, NDArray] =
    JavaFiles.loadAll(path, mode).asScala.view.mapValues(NDArray.fromJava).to(VectorMap)

  /** The elements from byte `offset` of any file. An extent of -1 takes the rest. */
  def loadRaw(
      path: Path,
      dtype: DType,
      shape: Shape = Shape.of(-1),
      order: Order = Order.ROW_MAJOR,
      offset: Long = 0,
      mode: LoadMode = LoadMode.COPY,
      bigEndian: Boolean = false
  ): NDArray = {
    val layout = new LoadRawOptions().shape(shape).order(order).offset(offset).bigEndian(bigEndian)
    NDArray.fromJava(JavaFiles.loadRaw(path, dtype, layout.mode(mode)))
  }

  /** A new .npy file of zeros, mapped for writing. */
  def create(
      path: Path,
      shape: Shape,
      dtype: DType = DType.FLOAT64,
      order: Order = Order.ROW_MAJOR
  ): NDArray = NDArray.fromJava(JavaFiles.create(path, shape, dtype, order))

  /** Waits until the writes to a mapped array are on the disk. */
  def flush(array: NDArray): Unit = JavaFiles.flush(array.asJava)

  /** Saves as .npz, which can be compressed, or safetensors if the path ends so, or else .npy. */
  def save(path: Path, array: NDArray, compress: Boolean = false): Unit =
    JavaFiles.save(path, array.asJava, new SaveOptions().compress(compress))

  /** Saves as safetensors if the path ends so, and otherwise as .npz, which can be compressed. */
  def saveAll(path: Path, arrays: Map[String, NDArray], compress: Boolean = false): Unit = {
    val members = arrays.view.mapValues(_.asJava).to(VectorMap).asJava
    JavaFiles.saveAll(path, members, new SaveAllOptions().compress(compress))
  }
}
