package org.longaxis;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What stands for an array in a stream: its dtype, its shape, its missing-value code or null, and
 * its elements, row by row.
 */
final class SerialForm implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int PIECE_BYTES = 256 << 10;

  private final DType dtype;
  private final Shape shape;
  private final MissingCode missing;
  private transient NDArray array;

  SerialForm(NDArray array) {
    this.dtype = array.dtype();
    this.shape = array.shape();
    this.missing = MissingCode.of(array).orElse(null);
    this.array = array;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    inPieces(
        (offset, piece) -> {
          array.read(offset, piece);
          out.write(piece.array(), 0, piece.limit());
        });
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    array = NDArray.empty(shape, dtype);
    if (missing != null) {
      try (NDArray plain = array) {
        array = missing.on(plain);
      }
    }
    // The code that reads a stream may cache what it finds, and knows nothing of our scopes.
    array.handle.owner = null;
    try {
      inPieces(
          (offset, piece) -> {
            in.readFully(piece.array(), 0, piece.limit());
            array.write(offset, piece);
          });
    } catch (IOException | RuntimeException failure) {
      array.close();
      throw failure;
    }
  }

  private Object readResolve() {
    return array;
  }

  private void inPieces(Move move) throws IOException {
    long bytes = array.byteSize();
    ByteBuffer piece = ByteBuffer.allocate((int) Math.min(bytes, PIECE_BYTES));
    piece.order(ByteOrder.LITTLE_ENDIAN);
    for (long done = 0; done < bytes; done += PIECE_BYTES) {
      piece.clear().limit((int) Math.min(bytes - done, PIECE_BYTES));
      move.at(done / dtype.itemBytes(), piece);
    }
  }

  private interface Move {
    void at(long offset, ByteBuffer piece) throws IOException;
  }
}
