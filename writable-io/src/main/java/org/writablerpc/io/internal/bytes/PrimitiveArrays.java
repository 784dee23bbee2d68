package org.writablerpc.io.internal.bytes;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Arrays of each primitive type in bulk: the values as {@link DataOutput} writes them, with no
 * count.
 */
public enum PrimitiveArrays {
  BOOLEAN(boolean.class, 1) {
    @Override
    void put(Object array, int from, int count, byte[] bytes, int offset) {
      boolean[] values = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        bytes[offset + i] = (byte) (values[from + i] ? 1 : 0);
      }
    }

    @Override
    Object get(byte[] bytes, int offset, int count) {
      boolean[] values = new boolean[count];
      for (int i = 0; i < count; i++) {
        values[i] = bytes[offset + i] != 0;
      }
      return values;
    }
  },
  BYTE(byte.class, 1) {
    @Override
    void put(Object array, int from, int count, byte[] bytes, int offset) {
      System.arraycopy(array, from, bytes, offset, count);
    }

    @Override
    Object get(byte[] bytes, int offset, int count) {
      return Arrays.copyOfRange(bytes, offset, offset + count);
    }
  },
  CHAR(char.class, 2) {
    @Override
    void put(Object array, int from, int count, byte[] bytes, int offset) {
      char[] values = (char[]) array;
      for (int i = 0; i < count; i++) {
        BigEndian.putShort(bytes, offset + 2 * i, values[from + i]);
      }
    }

    @Override
    Object get(byte[] bytes, int offset, int count) {
      char[] values = new char[count];
      for (int i = 0; i < count; i++) {
        values[i] = (char) BigEndian.getShort(bytes, offset + 2 * i);
      }
      return values;
    }
  },
  SHORT(short.class, 2) {
    @Override
    void put(Object array, int from, int count, byte[] bytes, int offset) {
      short[] values = (short[]) array;
      for (int i = 0; i < count; i++) {
        BigEndian.putShort(bytes, offset + 2 * i, values[from + i]);
      }
    }

    @Override
    Object get(byte[] bytes, int offset, int count) {
      short[] values = new short[count];
      for (int i = 0; i < count; i++) {
        values[i] = BigEndian.getShort(bytes, offset + 2 * i);
      }
      return values;
    }
  },
  INT(int.class, 4) {
    @Override
    void put(Object array, int from, int count, byte[] bytes, int offset) {
      int[] values = (int[]) array;
      for (int i = 0; i < count; i++) {
        BigEndian.putInt(bytes, offset + 4 * i, values[from + i]);
      }
    }

    @Override
    Object get(byte[] bytes, int offset, int count) {
      int[] values = new int[count];
      for (int i = 0; i < count; i++) {
        values[i] = BigEndian.getInt(bytes, offset + 4 * i);
      }
      return values;
    }
  },
  LONG(long.class, 8) {
    @Override
    void put(Object array, int from, int count, byte[] bytes, int offset) {
      long[] values = (long[]) array;
      for (int i = 0; i < count; i++) {
        BigEndian.putLong(bytes, offset + 8 * i, values[from + i]);
      }
    }

    @Override
    Object get(byte[] bytes, int offset, int count) {
      long[] values = new long[count];
      for (int i = 0; i < count; i++) {
        values[i] = BigEndian.getLong(bytes, offset + 8 * i);
      }
      return values;
    }
  },
  FLOAT(float.class, 4) {
    @Override
    void put(Object array, int from, int count, byte[] bytes, int offset) {
      float[] values = (float[]) array;
      for (int i = 0; i < count; i++) {
        BigEndian.putInt(bytes, offset + 4 * i, Float.floatToIntBits(values[from + i]));
      }
    }

    @Override
    Object get(byte[] bytes, int offset, int count) {
      float[] values = new float[count];
      for (int i = 0; i < count; i++) {
        values[i] = Float.intBitsToFloat(BigEndian.getInt(bytes, offset + 4 * i));
      }
      return values;
    }
  },
  DOUBLE(double.class, 8) {
    @Override
    void put(Object array, int from, int count, byte[] bytes, int offset) {
      double[] values = (double[]) array;
      for (int i = 0; i < count; i++) {
        BigEndian.putLong(bytes, offset + 8 * i, Double.doubleToLongBits(values[from + i]));
      }
    }

    @Override
    Object get(byte[] bytes, int offset, int count) {
      double[] values = new double[count];
      for (int i = 0; i < count; i++) {
        values[i] = Double.longBitsToDouble(BigEndian.getLong(bytes, offset + 8 * i));
      }
      return values;
    }
  };

  private static final PrimitiveArrays[] ALL = values();

  private final Class<?> componentType;
  private final int width;

  PrimitiveArrays(Class<?> componentType, int width) {
    this.componentType = componentType;
    this.width = width;
  }

  /** The constant for a component type, or null if that is not a primitive. */
  public static @Nullable PrimitiveArrays of(@Nullable Class<?> componentType) {
    for (PrimitiveArrays kind : ALL) {
      if (kind.componentType == componentType) {
        return kind;
      }
    }
    return null;
  }

  /** The constant for a name such as {@code int}, or null if no primitive has it. */
  public static @Nullable PrimitiveArrays named(String componentName) {
    for (PrimitiveArrays kind : ALL) {
      if (kind.componentType.getName().equals(componentName)) {
        return kind;
      }
    }
    return null;
  }

  public Class<?> componentType() {
    return componentType;
  }

  /** The bytes that one value takes. */
  public int width() {
    return width;
  }

  /** Writes every value of {@code array}, which must be of this type. */
  public void write(DataOutput out, Object array) throws IOException {
    int count = Array.getLength(array);
    if (out instanceof ByteSink sink) {
      int offset = sink.reserve((long) count * width);
      put(array, 0, count, sink.array(), offset);
      return;
    }
    int step = Math.min(count, Payloads.FIRST_STEP / width);
    byte[] chunk = new byte[step * width];
    for (int left = count; left > 0; left -= step) {
      int part = Math.min(step, left);
      put(array, count - left, part, chunk, 0);
      out.write(chunk, 0, part * width);
    }
  }

  /** Reads an array of a declared count, taking memory only for values that arrive. */
  public Object read(DataInput in, int count) throws IOException {
    Payloads.checkLength(count, "An array");
    if (in instanceof ByteSource source) {
      source.require((long) count * width);
      return get(source.array(), source.take(count * width), count);
    }
    int step = Payloads.FIRST_STEP / width;
    Object array = readPart(in, Math.min(step, count));
    for (int filled = Array.getLength(array); filled < count; ) {
      if (filled == Array.getLength(array)) {
        Object larger = Array.newInstance(componentType, Payloads.nextStep(filled, count, step));
        System.arraycopy(array, 0, larger, 0, filled);
        array = larger;
      }
      int part = Math.min(step, count - filled);
      System.arraycopy(readPart(in, part), 0, array, filled, part);
      filled += part;
    }
    return array;
  }

  private Object readPart(DataInput in, int count) throws IOException {
    return get(Payloads.read(in, count * width), 0, count);
  }

  abstract void put(Object array, int from, int count, byte[] bytes, int offset);

  abstract Object get(byte[] bytes, int offset, int count);
}
