package org.writablerpc.hadoop;

import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.CompressedWritable;
import org.apache.hadoop.io.EnumSetWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.TwoDArrayWritable;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.codec.BigEndian;
import org.writablerpc.io.codec.ByteSource;
import org.writablerpc.io.codec.ReadScope;

/**
 * How the bytes of one of Hadoop's classes begin, where that is with ints by which it allocates.
 * Each method looks ahead from the input's position, and consumes nothing.
 */
enum Layout {
  /** A length, and that many bytes. */
  BYTES {
    @Override
    boolean needsCheck(ByteSource in) {
      return isBoast(in, intAt(in, 0));
    }

    @Override
    void check(ByteSource in, Class<?> reader) throws IOException {
      if (reader == BytesWritable.class
          || reader == CompressedWritable.class
          || reader == FileStatus.class) {
        throw boast(reader, intAt(in, 0), in);
      }
    }
  },

  /** A count, and that many elements. */
  ARRAY {
    @Override
    boolean needsCheck(ByteSource in) {
      return intAt(in, 0) > FEW_ELEMENTS;
    }

    @Override
    void check(ByteSource in, Class<?> reader) throws IOException {
      if (reader == ArrayWritable.class || reader == ObjectWritable.class) {
        admitElements(in, intAt(in, 0));
      }
    }
  },

  /** An array whose elements are known to be BytesWritables. */
  ARRAY_OF_BYTES {
    @Override
    boolean needsCheck(ByteSource in) {
      return ARRAY.needsCheck(in) || isBoast(in, firstLengthBeyondTheEnd(in));
    }

    @Override
    void check(ByteSource in, Class<?> reader) throws IOException {
      ARRAY.check(in, reader);
      int length = reader == ArrayWritable.class ? firstLengthBeyondTheEnd(in) : 0;
      if (isBoast(in, length)) {
        throw boast(BytesWritable.class, length, in);
      }
    }
  },

  /** A count of rows, the count of each, and then all the elements. */
  TABLE {
    @Override
    boolean needsCheck(ByteSource in) {
      return true;
    }

    @Override
    void check(ByteSource in, Class<?> reader) throws IOException {
      if (reader == TwoDArrayWritable.class) {
        int rows = Math.max(0, intAt(in, 0));
        long elements = rows;
        for (int row = 1; row <= Math.min(rows, in.remaining() / Integer.BYTES); row++) {
          elements += Math.max(0, intAt(in, row * Integer.BYTES));
        }
        admitElements(in, elements);
      }
    }
  },

  /** A count, and if that is zero, the length of a class name. */
  ENUM_SET {
    @Override
    boolean needsCheck(ByteSource in) {
      return intAt(in, 0) == 0 && isBoast(in, intAt(in, Integer.BYTES));
    }

    @Override
    void check(ByteSource in, Class<?> reader) throws IOException {
      if (reader == EnumSetWritable.class) {
        throw boast(reader, intAt(in, Integer.BYTES), in);
      }
    }
  };

  // Allocating for these costs about as much as the look at the stack that could prevent it.
  private static final int FEW_ELEMENTS = 256;
  private static final int FEW_BYTES = 64 << 10;

  /** Whether the bytes would be costly if this were their layout. It needs no look at the stack. */
  abstract boolean needsCheck(ByteSource in);

  /** Refuses or accounts for bytes that {@link #needsCheck}, if their reader has this layout. */
  abstract void check(ByteSource in, Class<?> reader) throws IOException;

  /** The layout that a class has unless it overrides {@code readFields}. */
  static @Nullable Layout of(Class<?> type) {
    if (BytesWritable.class.isAssignableFrom(type)
        || CompressedWritable.class.isAssignableFrom(type)
        || FileStatus.class.isAssignableFrom(type)) {
      return BYTES;
    } else if (ArrayWritable.class.isAssignableFrom(type) || type.isArray()) {
      return ARRAY;
    } else if (TwoDArrayWritable.class.isAssignableFrom(type)) {
      return TABLE;
    }
    return EnumSetWritable.class.isAssignableFrom(type) ? ENUM_SET : null;
  }

  static @Nullable Layout ofValue(Object value) {
    return value instanceof ArrayWritable array && array.getValueClass() == BytesWritable.class
        ? ARRAY_OF_BYTES
        : of(value.getClass());
  }

  /** The int that lies this far ahead; 0 if the input ends first, since nobody can then read it. */
  static int intAt(ByteSource in, int ahead) {
    return ahead > in.remaining() - Integer.BYTES
        ? 0
        : BigEndian.getInt(in.array(), in.position() + ahead);
  }

  /** Whether so many bytes are more than the input has, and enough to matter. */
  static boolean isBoast(ByteSource in, long bytes) {
    return bytes > FEW_BYTES && bytes > in.remaining();
  }

  static IOException boast(Class<?> reader, long bytes, ByteSource in) {
    return new IOException("Hadoop's %s is told to read %d bytes, but at most %d remain"
        .formatted(reader.getSimpleName(), bytes, in.remaining()));
  }

  private static int firstLengthBeyondTheEnd(ByteSource in) {
    int ahead = Integer.BYTES;
    for (int left = intAt(in, 0); left > 0 && ahead < in.remaining(); left--) {
      int length = intAt(in, ahead);
      if (length < 0 || length > in.remaining() - ahead - Integer.BYTES) {
        return length;
      }
      ahead += Integer.BYTES + length;
    }
    return 0;
  }

  /** More elements than there are bytes can be true only of those that take none. */
  private static void admitElements(ByteSource in, long count) throws IOException {
    ReadScope scope = ReadScope.current();
    scope.countEmptyElements(Math.max(0, count - in.remaining()));
    scope.charge(Math.max(0, count) * Long.BYTES);
  }
}
