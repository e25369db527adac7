package org.longaxis.scaladsl

import java.nio.file.Path

import scala.collection.immutable.{SeqMap, VectorMap}
import scala.jdk.CollectionConverters._

import org.longaxis.{ArrayFiles => JavaFiles, DType, LoadMode, Order, Shape}
import org.longaxis.{CreateOptions, LoadRawOptions, SaveAllOptions, SaveOptions}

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

  /** The `__metadata__` of a safetensors file, in its order. */
  def loadMetadata(path: Path): SeqMap[String, String] =
    JavaFiles.loadMetadata(path).asScala.to(VectorMap)

  /** A new .npy file of zeros, mapped for writing. A path that exists takes `overwrite`. */
  def create(
      path: Path,
      shape: Shape,
      dtype: DType = DType.FLOAT64,
      order: Order = Order.ROW_MAJOR,
      overwrite: Boolean = false
  ): NDArray = {
    val options = new CreateOptions().dtype(dtype).order(order).overwrite(overwrite)
    NDArray.fromJava(JavaFiles.create(path, shape, options))
  }

  /** Waits until the writes to a mapped array are on the disk. */
  def flush(array: NDArray): Unit = JavaFiles.flush(array.asJava)

  /** Saves as .npz, which can be compressed, or safetensors if the path ends so, or else .npy.
    * Without `metadata`, a safetensors file gets what the array carries from a load.
    */
  def save(
      path: Path,
      array: NDArray,
      compress: Boolean = false,
      metadata: Option[Map[String, String]] = None
  ): Unit = {
    val options = new SaveOptions().compress(compress)
    metadata.foreach(entries => options.metadata(entries.asJava))
    JavaFiles.save(path, array.asJava, options)
  }

  /** Saves as safetensors if the path ends so, or else as .npz, with the options of `save`. */
  def saveAll(
      path: Path,
      arrays: Map[String, NDArray],
      compress: Boolean = false,
      metadata: Option[Map[String, String]] = None
  ): Unit = {
    val options = new SaveAllOptions().compress(compress)
    metadata.foreach(entries => options.metadata(entries.asJava))
    JavaFiles.saveAll(path, arrays.view.mapValues(_.asJava).to(VectorMap).asJava, options)
  }
}
