package org.longaxis.scaladsl

import scala.jdk.OptionConverters._

import org.longaxis.{DType, MemberInfo => JavaInfo, MissingCode, Shape}

/** What a file says of one of its arrays. One that cannot be read has only a name and a refusal. */
final case class MemberInfo(
    name: String,
    dtype: Option[DType],
    shape: Option[Shape],
    chunks: Option[Shape],
    missing: Option[MissingCode],
    refusal: Option[String]
)

object MemberInfo {
  private[scaladsl] def fromJava(info: JavaInfo): MemberInfo = MemberInfo(
    info.name,
    info.dtype.toScala,
    info.shape.toScala,
    info.chunks.toScala,
    info.missing.toScala,
    info.refusal.toScala
  )
}
