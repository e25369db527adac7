package org.longaxis.spark

import com.esotericsoftware.kryo.Kryo
import com.esotericsoftware.kryo.serializers.JavaSerializer
import org.apache.spark.serializer.KryoRegistrator
import org.longaxis.{DType, Shape, scaladsl}

/** Name this in `spark.kryo.registrator` to have local arrays in your own RDDs and broadcasts.
  * Sharded arrays need no registration.
  */
final class ArrayRegistrator extends KryoRegistrator {
  override def registerClasses(kryo: Kryo): Unit =
    for (
      kind <- Seq[Class[_]](
        classOf[org.longaxis.NDArray],
        classOf[scaladsl.NDArray],
        classOf[Shape],
        classOf[DType]
      )
    ) {
      kryo.register(kind, new JavaSerializer)
      kryo.register(kind.arrayType)
    }
}
