package org.longaxis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Text and paths as C takes them. */
final class CStrings {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.:-]*:");

  private CStrings() {}

  static String decode(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  /** The inverse of {@link #encode(Path)}, for an absolute path. */
  static Path decodePath(byte[] bytes) {
    if (bytes == null) {
      return null;
    }
    StringBuilder uri = new StringBuilder("file://");
    for (byte each : bytes) {
      uri.append(each == '/' ? "/" : "%%%02X".formatted(each));
    }
    return Path.of(URI.create(uri.toString()));
  }

  static byte[] encode(String text) {
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point == 0 || Character.MIN_SURROGATE <= point && point <= Character.MAX_SURROGATE) {
        throw new LongaxisException.InvalidArgument(
            "a name cannot hold U+%04X, which this one has at index %d".formatted(point, i));
      }
      i += Character.charCount(point);
    }
    return terminated(text.getBytes(UTF_8));
  }

  /** The bytes by which the system knows a file, whatever the locale. Only its URI tells them. */
  static byte[] encode(Path path) {
    if (path == null) {
      return null;
    }
    if (path.getFileSystem() != FileSystems.getDefault()) {
      throw new LongaxisException.InvalidArgument(
          "path is " + path.toUri() + ", but must be in the default file system");
    }
    if (!path.isAbsolute() && SCHEME.matcher(path.getName(0).toString()).matches()) {
      return encode(path.toString()); // made absolute, a URL would pass for a local path
    }
    String escaped = path.toUri().getRawPath().replace("+", "%2B");
    return terminated(URLDecoder.decode(escaped, ISO_8859_1).getBytes(ISO_8859_1));
  }

  private static byte[] terminated(byte[] bytes) {
    return Arrays.copyOf(bytes, bytes.length + 1);
  }
}
