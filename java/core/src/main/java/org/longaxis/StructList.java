package org.longaxis;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** A list of C structs, in the form that java_glue.h describes. */
final class StructList {
  private long[] words;
  private int nextField = 1;
  private int length;

  StructList(int count, int wordsEach) {
    length = Math.addExact(1, Math.multiplyExact(wordsEach, count));
    words = new long[length];
    words[0] = count;
  }

  /** The words of an lx_texts. Null stands for none given. */
  static long[] ofTexts(List<String> texts) {
    if (texts == null) {
      return null;
    }
    StructList list = new StructList(texts.size(), 1);
    texts.forEach(text -> list.addText(CStrings.encode(text)));
    return list.words();
  }

  void addWord(long word) {
    words[nextField++] = word;
  }

  /** A field that points to these bytes. */
  void addText(byte[] text) {
    int start = length;
    int count = (text.length - 1) / Long.BYTES + 1;
    length = Math.addExact(start, count);
    if (length > words.length) {
      words = Arrays.copyOf(words, Math.max(length, 2 * words.length));
    }
    ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(text, count * Long.BYTES));
    padded.order(ByteOrder.nativeOrder()).asLongBuffer().get(words, start, count);
    addWord(start);
  }

  long[] words() {
    return Arrays.copyOf(words, length);
  }
}
