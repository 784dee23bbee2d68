package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.Payloads;
import org.writablerpc.io.internal.bytes.ShortStrings;

/**
 * A string of at most 65,535 bytes, written after a two-byte length. Despite the name, each UTF-16
 * unit is encoded on its own, so a character beyond U+FFFF takes six bytes.
 *
 * @deprecated use {@link Text}, except to read and write data that is already in this form
 */
@Deprecated
public class UTF8 implements WritableComparable<UTF8> {
  static {
    WritableComparator.define(UTF8.class, new Comparator());
  }

  private byte[] bytes = Buffers.EMPTY;
  private int length;

  /** Starts empty. */
  public UTF8() {}

  /**
   * Starts as {@code text}.
   *
   * @throws IllegalArgumentException if it takes more than 65,535 bytes
   */
  public UTF8(String text) {
    adopt(getBytes(text));
  }

  /** Starts as a copy of {@code other}. */
  public UTF8(UTF8 other) {
    adopt(Arrays.copyOf(other.bytes, other.length));
  }

  /** Returns the backing array, which is valid only up to {@link #getLength}. */
  public byte[] getBytes() {
    return bytes;
  }

  /** Returns the length in bytes. */
  public int getLength() {
    return length;
  }

  /**
   * Replaces the content.
   *
   * @throws IllegalArgumentException if it takes more than 65,535 bytes
   */
  public void set(String text) {
    adopt(getBytes(text));
  }

  /** Copies the content of {@code other}. */
  public void set(UTF8 other) {
    adopt(Arrays.copyOf(other.bytes, other.length));
  }

  private void adopt(byte[] content) {
    if (content.length > ShortStrings.MAX_BYTES) {
      throw new IllegalArgumentException(ShortStrings.tooLong(content.length));
    }
    bytes = content;
    length = content.length;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    DataOutput direct = Buffers.direct(out);
    direct.writeShort(length);
    direct.write(bytes, 0, length);
    Buffers.settle(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    DataInput direct = Buffers.direct(in);
    int declared = direct.readUnsignedShort();
    if (declared <= bytes.length) {
      direct.readFully(bytes, 0, declared);
    } else {
      bytes = Payloads.read(direct, declared);
    }
    length = declared;
  }

  @Override
  public int compareTo(UTF8 other) {
    return RawOrder.compareBytes(bytes, 0, length, other.bytes, 0, other.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UTF8 that && length == that.length && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return RawOrder.hashBytes(bytes, 0, length);
  }

  /** Decodes the content; malformed bytes are an {@link UncheckedIOException}. */
  @Override
  public String toString() {
    try {
      return toStringChecked();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Decodes the content; malformed bytes are a {@link java.io.UTFDataFormatException}. */
  public String toStringChecked() throws IOException {
    return ShortStrings.decode(bytes, 0, length);
  }

  /** Encodes a string of any length, with no prefix. */
  public static byte[] getBytes(String text) {
    return ShortStrings.encode(text);
  }

  /** Decodes bytes that have no prefix. */
  public static String fromBytes(byte[] bytes) throws IOException {
    return ShortStrings.decode(bytes, 0, bytes.length);
  }

  /** Reads one serialized UTF8 as a string. */
  public static String readString(DataInput in) throws IOException {
    return ShortStrings.read(Buffers.direct(in));
  }

  /**
   * Writes a string as a UTF8, and returns its byte count without the prefix. One of more than
   * 65,535 bytes fails without writing.
   */
  public static int writeString(DataOutput out, String text) throws IOException {
    int count = ShortStrings.write(Buffers.direct(out), text);
    Buffers.settle(out);
    return count;
  }

  /** Passes over one serialized UTF8. */
  public static void skip(DataInput in) throws IOException {
    DataInput direct = Buffers.direct(in);
    Payloads.skip(direct, direct.readUnsignedShort());
  }

  /** Orders serialized UTF8s without building them. */
  public static class Comparator extends WritableComparator {
    /** Creates a comparator like the registered one. */
    public Comparator() {
      super(UTF8.class);
    }

    @Override
    public int compare(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
      return compareBytes(
          b1,
          s1 + Short.BYTES,
          readUnsignedShort(b1, s1),
          b2,
          s2 + Short.BYTES,
          readUnsignedShort(b2, s2));
    }
  }
}
