package org.writablerpc.io.internal.classic;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.bytes.Payloads;
import org.writablerpc.io.internal.bytes.PrimitiveArrays;

/** Primitives in the classic encoding, where each carries its name, even inside an array. */
final class Primitives {
  /** A chunk is a few KiB: it spreads the cost of a call to the stream, and stays in the cache. */
  private static final int ELEMENTS_PER_CHUNK = 512;

  private static final byte[] BOOLEAN = Names.of(boolean.class);
  private static final byte[] BYTE = Names.of(byte.class);
  private static final byte[] CHAR = Names.of(char.class);
  private static final byte[] SHORT = Names.of(short.class);
  private static final byte[] INT = Names.of(int.class);
  private static final byte[] LONG = Names.of(long.class);
  private static final byte[] FLOAT = Names.of(float.class);
  private static final byte[] DOUBLE = Names.of(double.class);

  private Primitives() {}

  /** Writes {@code value} and returns true if it is a box, declared as that or as its primitive. */
  static boolean write(DataOutput out, Object value, Class<?> declared) throws IOException {
    boolean boxed = declared == value.getClass();
    if (value instanceof Integer number && (boxed || declared == int.class)) {
      out.write(INT);
      out.writeInt(number);
    } else if (value instanceof Long number && (boxed || declared == long.class)) {
      out.write(LONG);
      out.writeLong(number);
    } else if (value instanceof Boolean flag && (boxed || declared == boolean.class)) {
      out.write(BOOLEAN);
      out.writeBoolean(flag);
    } else if (value instanceof Double number && (boxed || declared == double.class)) {
      out.write(DOUBLE);
      out.writeDouble(number);
    } else if (value instanceof Float number && (boxed || declared == float.class)) {
      out.write(FLOAT);
      out.writeFloat(number);
    } else if (value instanceof Short number && (boxed || declared == short.class)) {
      out.write(SHORT);
      out.writeShort(number);
    } else if (value instanceof Byte number && (boxed || declared == byte.class)) {
      out.write(BYTE);
      out.writeByte(number);
    } else if (value instanceof Character letter && (boxed || declared == char.class)) {
      out.write(CHAR);
      out.writeChar(letter);
    } else {
      return false;
    }
    return true;
  }

  /** Reads the body of a primitive, which for {@code void} is nothing. */
  static @Nullable Object read(DataInput in, Class<?> type) throws IOException {
    if (type == int.class) {
      return in.readInt();
    } else if (type == long.class) {
      return in.readLong();
    } else if (type == boolean.class) {
      return in.readBoolean();
    } else if (type == double.class) {
      return in.readDouble();
    } else if (type == float.class) {
      return in.readFloat();
    } else if (type == short.class) {
      return in.readShort();
    } else if (type == byte.class) {
      return in.readByte();
    }
    return type == char.class ? in.readChar() : null;
  }

  /** Writes each {@code width} bytes of {@code packed} after a copy of {@code name}. */
  static void writeEach(DataOutput out, byte[] name, ByteSink packed, int width)
      throws IOException {
    int count = packed.size() / width;
    int stride = name.length + width;
    byte[] values = packed.array();
    byte[] chunk = new byte[Math.min(count, ELEMENTS_PER_CHUNK) * stride];
    for (int at = 0; at < chunk.length; at += stride) {
      System.arraycopy(name, 0, chunk, at, name.length);
    }
    for (int done = 0; done < count; done += ELEMENTS_PER_CHUNK) {
      int part = Math.min(count - done, ELEMENTS_PER_CHUNK);
      for (int b = 0; b < width; b++) {
        for (int i = 0; i < part; i++) {
          chunk[i * stride + name.length + b] = values[(done + i) * width + b];
        }
      }
      out.write(chunk, 0, part * stride);
    }
  }

  /** Reads an array of {@code count} values that each follow their name. */
  static Object readEach(DataInput in, PrimitiveArrays primitive, int count) throws IOException {
    byte[] name = Names.of(primitive.componentType());
    int width = primitive.width();
    int stride = name.length + width;
    ByteSink packed = new ByteSink(0);
    for (int left = count; left > 0; left -= ELEMENTS_PER_CHUNK) {
      int part = Math.min(left, ELEMENTS_PER_CHUNK);
      byte[] chunk = Payloads.read(in, part * stride);
      int to = packed.reserve(part * width);
      for (int at = 0; at < chunk.length; at += stride, to += width) {
        if (!Arrays.equals(chunk, at, at + name.length, name, 0, name.length)) {
          throw new IOException("Element %d of an array of %s is of another class"
              .formatted(to / width, primitive.componentType()));
        }
        System.arraycopy(chunk, at + name.length, packed.array(), to, width);
      }
    }
    return primitive.read(new ByteSource(packed.array(), 0, packed.size()), count);
  }
}
