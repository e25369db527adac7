package org.longaxis;

/** A call that the library refused, or could not finish. Each cause has its own subclass. */
public class LongaxisException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** It then ended a call midway, which must not be repeated as a refused one is. */
  transient boolean cameFromListener;

  LongaxisException(String message) {
    super(message);
  }

  /** The exception for an lx_status. */
  static LongaxisException of(int status, String message) {
    return switch (status) {
      case 1 -> new InvalidArgument(message);
      case 2 -> new OutOfRange(message);
      case 3 -> new Overflow(message);
      case 4 -> new OutOfMemory(message);
      case 5 -> new IoFailure(message);
      case 6 -> new BadFormat(message);
      case 7 -> new DeviceFailure(message);
      case 8 -> new Cancelled(message);
      case 9 -> new Closed(message);
      case 10 -> new ReadOnly(message);
      case 11 -> new Unsupported(message);
      default -> new LongaxisException(message);
    };
  }

  /** An argument of the wrong kind, or shapes or dtypes that do not go together. */
  public static final class InvalidArgument extends LongaxisException {
    private static final long serialVersionUID = 1;

    InvalidArgument(String message) {
      super(message);
    }
  }

  /** An axis, an index, an offset or a k beyond the array. */
  public static final class OutOfRange extends LongaxisException {
    private static final long serialVersionUID = 1;

    OutOfRange(String message) {
      super(message);
    }
  }

  /** A size or a value that does not fit where it is to go. */
  public static final class Overflow extends LongaxisException {
    private static final long serialVersionUID = 1;

    Overflow(String message) {
      super(message);
    }
  }

  /** The memory budget, the system or a device has no room, even after a collection. */
  public static final class OutOfMemory extends LongaxisException {
    private static final long serialVersionUID = 1;

    OutOfMemory(String message) {
      super(message);
    }
  }

  /** A file could not be opened, read or written. */
  public static final class IoFailure extends LongaxisException {
    private static final long serialVersionUID = 1;

    IoFailure(String message) {
      super(message);
    }
  }

  /** A file is damaged, or is not one that the library reads. */
  public static final class BadFormat extends LongaxisException {
    private static final long serialVersionUID = 1;

    BadFormat(String message) {
      super(message);
    }
  }

  /** A device is missing or has failed, or the operands are on different ones. */
  public static final class DeviceFailure extends LongaxisException {
    private static final long serialVersionUID = 1;

    DeviceFailure(String message) {
      super(message);
    }
  }

  /** The thread was interrupted, and still is. Only the array being written is spoilt. */
  public static final class Cancelled extends LongaxisException {
    private static final long serialVersionUID = 1;

    Cancelled(String message) {
      super(message);
    }
  }

  /** An array was used after it, or its scope, was closed. */
  public static final class Closed extends LongaxisException {
    private static final long serialVersionUID = 1;

    Closed(String message) {
      super(message);
    }
  }

  /** A write to a read-only array. */
  public static final class ReadOnly extends LongaxisException {
    private static final long serialVersionUID = 1;

    ReadOnly(String message) {
      super(message);
    }
  }

  /** Something that the library does not do. */
  public static final class Unsupported extends LongaxisException {
    private static final long serialVersionUID = 1;

    Unsupported(String message) {
      super(message);
    }
  }
}
