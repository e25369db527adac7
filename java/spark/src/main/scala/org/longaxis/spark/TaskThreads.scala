package org.longaxis.spark

import scala.collection.mutable

import org.apache.spark.TaskContext
import org.longaxis.Longaxis

/** Holds each call to `spark.task.cpus` threads while any task of ours runs. The setting is the
  * whole process's, and in local mode that is the driver too, so the last task puts it back.
  */
private object TaskThreads {
  private val running = mutable.Set.empty[Long]
  private var before = 0

  def limit(task: TaskContext): Unit =
    if (join(task)) task.addTaskCompletionListener[Unit](leave): Unit

  private def join(task: TaskContext): Boolean = synchronized {
    if (running.isEmpty) {
      before = Longaxis.threads
      Longaxis.setThreads(task.cpus())
    }
    running.add(task.taskAttemptId())
  }

  private def leave(task: TaskContext): Unit = synchronized {
    running -= task.taskAttemptId()
    if (running.isEmpty) Longaxis.setThreads(before)
  }
}
