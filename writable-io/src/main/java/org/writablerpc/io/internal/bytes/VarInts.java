package org.writablerpc.io.internal.bytes;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;

/**
 * Variable-length integers, in which an {@code int} and a {@code long} have the same bytes.
 *
 * <p>A value in -112..127 is one byte. Any other is a first byte that gives the sign and a count,
 * then that many bytes of the value, complemented if it is negative.
 */
public final class VarInts {
  /** The most bytes that any value takes. */
  public static final int MAX_SIZE = 9;

  private static final int POSITIVE_BASE = -112;
  private static final int NEGATIVE_BASE = -120;

  private VarInts() {}

  /** The bytes that {@code value} takes. */
  public static int size(long value) {
    return isOneByte(value) ? 1 : 1 + magnitudeSize(magnitude(value));
  }

  /** The size of a whole value, from its first byte. */
  public static int sizeFromFirst(byte first) {
    return first >= POSITIVE_BASE ? 1 : 2 + (~first & 7);
  }

  /** The sign of a whole value, from its first byte. */
  public static boolean isNegative(byte first) {
    return first < NEGATIVE_BASE || (first >= POSITIVE_BASE && first < 0);
  }

  public static void write(DataOutput out, long value) throws IOException {
    if (isOneByte(value)) {
      out.writeByte((int) value);
    } else if (out instanceof ByteSink sink) {
      writeSeveral(sink, value);
    } else {
      byte[] bytes = new byte[MAX_SIZE];
      out.write(bytes, 0, put(bytes, 0, value));
    }
  }

  private static void writeSeveral(ByteSink sink, long value) throws LimitExceededException {
    long magnitude = magnitude(value);
    int count = magnitudeSize(magnitude);
    boolean roomForWord = sink.room() >= MAX_SIZE;
    int offset = sink.reserve(1 + count);
    byte[] bytes = sink.array();
    if (roomForWord) {
      // The bytes that spill over lie past the sink's size.
      bytes[offset] = first(value, count);
      BigEndian.putLong(bytes, offset + 1, magnitude << (Long.SIZE - Byte.SIZE * count));
    } else {
      put(bytes, offset, value);
    }
  }

  /** Stores exactly {@link #size} bytes and returns the offset after them. */
  public static int put(byte[] bytes, int offset, long value) {
    if (isOneByte(value)) {
      bytes[offset] = (byte) value;
      return offset + 1;
    }
    long magnitude = magnitude(value);
    int count = magnitudeSize(magnitude);
    bytes[offset] = first(value, count);
    for (int i = count; i > 0; i--, magnitude >>>= Byte.SIZE) {
      bytes[offset + i] = (byte) magnitude;
    }
    return offset + 1 + count;
  }

  public static long readLong(DataInput in) throws IOException {
    byte first = in.readByte();
    return first >= POSITIVE_BASE ? first : readSeveral(in, first);
  }

  private static long readSeveral(DataInput in, byte first) throws IOException {
    int count = sizeFromFirst(first) - 1;
    if (in instanceof ByteSource source) {
      return signed(first, getMagnitude(source.array(), source.take(count), count));
    }
    long magnitude = 0;
    for (int i = 0; i < count; i++) {
      magnitude = magnitude << Byte.SIZE | in.readUnsignedByte();
    }
    return signed(first, magnitude);
  }

  /** Reads a value, and refuses one outside the range of {@code int}. */
  public static int readInt(DataInput in) throws IOException {
    byte first = in.readByte();
    return first >= POSITIVE_BASE ? first : toInt(readSeveral(in, first));
  }

  /** The value that starts at {@code offset}. */
  public static long getLong(byte[] bytes, int offset) throws EOFException {
    if (offset >= bytes.length) {
      throw cutOff(offset);
    }
    byte first = bytes[offset];
    if (first >= POSITIVE_BASE) {
      return first;
    }
    int count = sizeFromFirst(first) - 1;
    if (count >= bytes.length - offset) {
      throw cutOff(offset);
    }
    return signed(first, getMagnitude(bytes, offset + 1, count));
  }

  /** Narrows a value that was read, and refuses one outside the range of {@code int}. */
  public static int toInt(long value) throws IOException {
    if (value != (int) value) {
      throw new IOException("Variable-length integer " + value + " does not fit in an int");
    }
    return (int) value;
  }

  private static EOFException cutOff(int offset) {
    return new EOFException("The array ends inside the variable-length integer at " + offset);
  }

  private static long getMagnitude(byte[] bytes, int offset, int count) {
    if (bytes.length - offset >= Long.BYTES) {
      return BigEndian.getLong(bytes, offset) >>> (Long.SIZE - Byte.SIZE * count);
    }
    long magnitude = 0;
    for (int i = 0; i < count; i++) {
      magnitude = magnitude << Byte.SIZE | (bytes[offset + i] & 0xff);
    }
    return magnitude;
  }

  private static boolean isOneByte(long value) {
    return value >= POSITIVE_BASE && value <= Byte.MAX_VALUE;
  }

  private static long magnitude(long value) {
    return value ^ (value >> 63);
  }

  private static int magnitudeSize(long magnitude) {
    return Long.BYTES - (Long.numberOfLeadingZeros(magnitude) >>> 3);
  }

  private static byte first(long value, int count) {
    return (byte) ((value < 0 ? NEGATIVE_BASE : POSITIVE_BASE) - count);
  }

  private static long signed(byte first, long magnitude) {
    return first < NEGATIVE_BASE ? ~magnitude : magnitude;
  }
}
