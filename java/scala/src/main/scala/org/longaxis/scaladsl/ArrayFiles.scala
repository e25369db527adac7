package org.longaxis.scaladsl

import java.nio.file.Path

import scala.collection.immutable.{SeqMap, VectorMap}
import scala.jdk.CollectionConverters._

import org.longaxis.{ArrayFiles => JavaFiles, DType, LoadMode, Order, Shape}
import org.longaxis.{CreateOptions, LoadRawOptions, SaveAllOptions, SaveOptions}

/** Arrays in files, as `org.longaxis.ArrayFiles` describes them. */
object ArrayFiles {

  /** The only array of a file. */
  def load(
      path: Path,
      mode: LoadMode = LoadMode.COPY,
      options: ReadOptions = ReadOptions()
  ): NDArray = NDArray.fromJava(JavaFiles.load(path, mode, options.asJava))

  /** One array of a file, without reading the others. */
  def loadMember(
      path: Path,
      name: String,
      mode: LoadMode = LoadMode.COPY,
      options: ReadOptions = ReadOptions()
  ): NDArray = NDArray.fromJava(JavaFiles.loadMember(path, name, mode, options.asJava))

  /** Every array of a file, in its order. */
  def loadAll(
      path: Path,
      mode: LoadMode = LoadMode.COPY,
      options: ReadOptions = ReadOptions()
  ): SeqMap[String, NDArray] = {
    val arrays = JavaFiles.loadAll(path, mode, options.asJava)
    arrays.asScala.view.mapValues(NDArray.fromJava).to(VectorMap)
  }

  /** What a file says of its arrays, in its order. It loads none, but reads text through. */
  def members(path: Path, options: ReadOptions = ReadOptions()): Seq[MemberInfo] =
    JavaFiles.members(path, options.asJava).asScala.map(MemberInfo.fromJava).toVector

  /** The names along axis 0 or 1 of a table of text or a .bed file, if it has any. */
  def loadLabels(path: Path, axis: Long, options: ReadOptions = ReadOptions()): Seq[String] =
    JavaFiles.loadLabels(path, axis, options.asJava).asScala.toVector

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

  /** Saves in the format that the end of the path names, or else as .npy. Without `metadata`, a
    * safetensors file gets what the array carries from a load. `chunks` is for Zarr and HDF5, and
    * the names are for text.
    */
  def save(
      path: Path,
      array: NDArray,
      compress: Boolean = false,
      metadata: Option[Map[String, String]] = None,
      chunks: Option[Shape] = None,
      rowNames: Seq[String] = Nil,
      columnNames: Seq[String] = Nil
  ): Unit = {
    val options = new SaveOptions().compress(compress)
    metadata.foreach(entries => options.metadata(entries.asJava))
    chunks.foreach(options.chunks)
    if (rowNames.nonEmpty) options.rowNames(rowNames.asJava): Unit
    if (columnNames.nonEmpty) options.columnNames(columnNames.asJava): Unit
    JavaFiles.save(path, array.asJava, options)
  }

  /** Saves as safetensors, Zarr or HDF5 if the path ends so, or else as .npz. */
  def saveAll(
      path: Path,
      arrays: Map[String, NDArray],
      compress: Boolean = false,
      metadata: Option[Map[String, String]] = None,
      chunks: Option[Shape] = None
  ): Unit = {
    val options = new SaveAllOptions().compress(compress)
    metadata.foreach(entries => options.metadata(entries.asJava))
    chunks.foreach(options.chunks)
    JavaFiles.saveAll(path, arrays.view.mapValues(_.asJava).to(VectorMap).asJava, options)
  }
}
