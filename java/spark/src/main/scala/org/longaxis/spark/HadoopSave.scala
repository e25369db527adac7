package org.longaxis.spark

import java.io.IOException
import java.nio.file.{FileAlreadyExistsException, NoSuchFileException}
import java.util.UUID
import java.util.concurrent.ThreadLocalRandom

import scala.annotation.tailrec
import scala.util.Using

import org.apache.spark.TaskContext

/** A save that renames nothing and writes no file twice.
  *
  * Each save has a subfolder of its own, and there each attempt at a task has a file of its own.
  * The manifest, written last, names the files that count. Without it the folder holds nothing that
  * would load, and is free for another save.
  */
private final class HadoopSave(folder: HadoopFile) {
  import HadoopSave._

  private val id = UUID.randomUUID
  private val shards = folder / s"shards-$id"
  private val claim = folder / s"claim-$id"
  private val manifestFile = folder / Manifest.FileName

  /** While a manifest of ours may exist, the shards that it names must stay. */
  private var mayBePublished = false

  def run(x: ShardedArray): Unit = {
    ShardPaths.refuseOtherFormat(folder.toString)
    for (status <- folder.statusIfExists)
      if (!status.isDirectory || !isUnfinished(folder.childNames)) refuseToReplace()
    try {
      folder.fileSystem.mkdirs(shards.path): Unit
      val names = write(x, shards)
      keepOnly(names)
      takeClaim(ClaimTries)
      publish(Manifest(x.layout, names.map(name => s"${shards.name}/$name")))
    } finally {
      quietly(claim.delete())
      if (!mayBePublished) {
        quietly(shards.delete(recursive = true))
        // This fails unless the folder is empty.
        quietly(if (folder.status.isDirectory) folder.delete())
      }
    }
  }

  /** Deletes what the other attempts wrote. */
  private def keepOnly(names: Vector[String]): Unit = {
    val found = shards.childNames.toSet
    for (name <- names.find(!found(_)))
      throw new NoSuchFileException(s"${shards / name}", null, "it was deleted during the save")
    for (name <- found -- names) quietly((shards / name).delete())
  }

  /** An object store lets two saves create one file at once. But of two that each write a claim and
    * then list the folder, at least one sees the other's, and steps back.
    */
  @tailrec private def takeClaim(tries: Int): Unit = {
    claim.create().close()
    val names = folder.childNames
    if (!isUnfinished(names)) refuseToReplace()
    names.find(name => ClaimName.matches(name) && name != claim.name) match {
      case None => ()
      case Some(rival) if tries == 1 =>
        val advice = "another save is finishing; if its driver has died, delete this file"
        throw new FileAlreadyExistsException(s"${folder / rival}", null, advice)
      case Some(_) =>
        claim.delete()
        Thread.sleep(ThreadLocalRandom.current.nextLong(LongestPauseMillis))
        takeClaim(tries - 1)
    }
  }

  private def publish(manifest: Manifest): Unit = {
    val out = manifestFile.create()
    mayBePublished = true
    try Using.resource(out)(_.write(manifest.bytes))
    catch {
      case failure: IOException =>
        quietly {
          manifestFile.delete()
          mayBePublished = manifestFile.statusIfExists.nonEmpty
        }
        throw failure
    }
  }

  private def refuseToReplace(): Nothing =
    throw new FileAlreadyExistsException(folder.toString, null, "a save replaces nothing")
}

private object HadoopSave {
  private val Id = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
  private val ShardsName = s"shards-$Id".r
  private val ClaimName = s"claim-$Id".r
  private val ClaimTries = 6
  private val LongestPauseMillis = 500L

  /** Whether a folder with these names holds only what saves write before their manifest. */
  def isUnfinished(names: Seq[String]): Boolean =
    names.nonEmpty && names.forall(name => ShardsName.matches(name) || ClaimName.matches(name))

  /** The names do not end in .npy, so that some of them cannot be loaded as a plain folder. */
  private def write(x: ShardedArray, folder: HadoopFile): Vector[String] =
    Shards.collect(x.shards.map { shard =>
      val name = s"${Manifest.shardName(shard.span.index)}.${TaskContext.get().taskAttemptId()}"
      Shards.inTask {
        val array = shard.compute()
        Using.resource((folder / name).create())(NpyStreams.write(array, _))
      }
      name
    })

  /** What is left over does no harm, and must not hide how the save ended. */
  private def quietly(cleanUp: => Unit): Unit =
    try cleanUp
    catch { case _: IOException => () }
}
