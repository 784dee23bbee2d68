package org.writablerpc.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.MalformedInputException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.Latin1;
import org.writablerpc.io.internal.bytes.Payloads;
import org.writablerpc.io.internal.bytes.Utf8Strings;
import org.writablerpc.io.internal.bytes.VarInts;

/**
 * Mutable text, held as UTF-8 and written after a variable-length byte count.
 *
 * <p>Lengths and positions count bytes, and the order is that of code points. Bytes are copied in
 * and never validated; malformed ones decode as U+FFFD. An unpaired surrogate becomes {@code ?}.
 */
public class Text extends BinaryComparable implements WritableComparable<BinaryComparable> {
  /** A common choice for the methods that take a maximum length: 1 MiB. */
  public static final int DEFAULT_MAX_LEN = 1024 * 1024;

  static {
    WritableComparator.define(Text.class, new Comparator());
  }

  private byte[] bytes;
  private int length;

  /** Starts empty. */
  public Text() {
    bytes = Buffers.EMPTY;
  }

  /** Starts as {@code text}. */
  public Text(String text) {
    bytes = text.getBytes(UTF_8);
    length = bytes.length;
  }

  /** Starts as a copy of {@code other}. */
  public Text(Text other) {
    bytes = other.copyBytes();
    length = bytes.length;
  }

  /** Starts as a copy of {@code utf8}. */
  public Text(byte[] utf8) {
    bytes = utf8.clone();
    length = bytes.length;
  }

  @Override
  public byte[] getBytes() {
    return bytes;
  }

  /** Returns an exact copy of the content. */
  public byte[] copyBytes() {
    return Arrays.copyOf(bytes, length);
  }

  @Override
  public int getLength() {
    return length;
  }

  /** Returns the length in UTF-16 units, as {@code toString().length()} would. */
  public int getTextLength() {
    return Latin1.isAscii(bytes, 0, length) ? length : toString().length();
  }

  /** Replaces the content. */
  public void set(String text) {
    bytes = text.getBytes(UTF_8);
    length = bytes.length;
  }

  /** Copies the content of {@code other}. */
  public void set(Text other) {
    set(other.getBytes(), 0, other.getLength());
  }

  /** Copies {@code utf8}. An empty array also releases the backing array. */
  public void set(byte[] utf8) {
    if (utf8.length == 0) {
      bytes = Buffers.EMPTY;
    }
    set(utf8, 0, utf8.length);
  }

  /** Copies a range of {@code utf8}. */
  public void set(byte[] utf8, int start, int len) {
    copyTo(0, utf8, start, len);
  }

  /** Adds a range of {@code utf8} to the end. */
  public void append(byte[] utf8, int start, int len) {
    copyTo(length, utf8, start, len);
  }

  private void copyTo(int position, byte[] utf8, int start, int len) {
    Objects.checkFromIndexSize(start, len, utf8.length);
    int end = Math.addExact(position, len);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, capacityFor(end));
    }
    System.arraycopy(utf8, start, bytes, position, len);
    length = end;
  }

  private int capacityFor(int needed) {
    return Math.max(needed, Buffers.halfAgain(bytes.length));
  }

  /** Empties the content and keeps the backing array. */
  public void clear() {
    length = 0;
  }

  /** Returns the code point that starts at a byte position, or -1 if no whole one does. */
  public int charAt(int position) {
    if (position < 0
        || position >= length
        || Utf8Strings.sequenceLength(bytes[position]) > length - position) {
      return -1;
    }
    return bytesToCodePoint(ByteBuffer.wrap(bytes, position, length - position));
  }

  /** Returns the byte position of the first match, or -1. */
  public int find(String what) {
    return find(what, 0);
  }

  /** Returns the byte position of the first match at or after {@code start}, or -1. */
  public int find(String what, int start) {
    if (start < 0) {
      throw new IllegalArgumentException("Start " + start + " is negative");
    }
    byte[] wanted = what.getBytes(UTF_8);
    for (int i = start; i <= length - wanted.length; i++) {
      if (wanted.length == 0
          || (bytes[i] == wanted[0]
              && Arrays.equals(bytes, i, i + wanted.length, wanted, 0, wanted.length))) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    writeBytes(out, bytes, length);
  }

  /** Writes this text, or fails without writing if it has more than {@code maxLength} bytes. */
  public void write(DataOutput out, int maxLength) throws IOException {
    checkMax(length, maxLength);
    write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    DataInput direct = Buffers.direct(in);
    readContent(direct, VarInts.readInt(direct));
  }

  /** Reads a text of fewer than {@code maxLength} bytes. Only here is the maximum exclusive. */
  public void readFields(DataInput in, int maxLength) throws IOException {
    readWithKnownLength(in, checkMax(readLength(in), maxLength - 1L));
  }

  /** Reads {@code len} bytes that have no prefix. */
  public void readWithKnownLength(DataInput in, int len) throws IOException {
    readContent(Buffers.direct(in), len);
  }

  private void readContent(DataInput direct, int len) throws IOException {
    if (Payloads.checkLength(len, "A Text") <= bytes.length) {
      direct.readFully(bytes, 0, len);
    } else {
      bytes = Payloads.read(direct, len, capacityFor(len));
    }
    length = len;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Text && super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, UTF_8);
  }

  /** Passes over one serialized Text. */
  public static void skip(DataInput in) throws IOException {
    Payloads.skip(Buffers.direct(in), readLength(in));
  }

  /** Reads one serialized Text as a string. */
  public static String readString(DataInput in) throws IOException {
    return readString(in, Integer.MAX_VALUE);
  }

  /** Reads one serialized Text of at most {@code maxLength} bytes as a string. */
  public static String readString(DataInput in, int maxLength) throws IOException {
    return Utf8Strings.read(Buffers.direct(in), checkMax(readLength(in), maxLength));
  }

  /** Writes a string as a Text, and returns its byte count without the prefix. */
  public static int writeString(DataOutput out, String text) throws IOException {
    return writeString(out, text, Integer.MAX_VALUE);
  }

  /** As {@link #writeString(DataOutput, String)}, but fails without writing past a maximum. */
  public static int writeString(DataOutput out, String text, int maxLength) throws IOException {
    byte[] utf8 = text.getBytes(UTF_8);
    writeBytes(out, utf8, checkMax(utf8.length, maxLength));
    return utf8.length;
  }

  private static void writeBytes(DataOutput out, byte[] utf8, int length) throws IOException {
    DataOutput direct = Buffers.direct(out);
    VarInts.write(direct, length);
    direct.write(utf8, 0, length);
    Buffers.settle(out);
  }

  private static int readLength(DataInput in) throws IOException {
    return Payloads.checkLength(VarInts.readInt(Buffers.direct(in)), "A Text");
  }

  private static int checkMax(int length, long max) throws IOException {
    if (length > max) {
      throw new IOException("A Text of " + length + " bytes is over the maximum of " + max);
    }
    return length;
  }

  /** Encodes into an array-backed buffer, valid from 0 to its limit. */
  public static ByteBuffer encode(String text) throws CharacterCodingException {
    return encode(text, true);
  }

  /** As {@link #encode(String)}; unless {@code replace}, an unpaired surrogate is an error. */
  public static ByteBuffer encode(String text, boolean replace) throws CharacterCodingException {
    return replace
        ? ByteBuffer.wrap(text.getBytes(UTF_8))
        : UTF_8.newEncoder().encode(CharBuffer.wrap(text));
  }

  /** Decodes an array, with U+FFFD for malformed input. */
  public static String decode(byte[] utf8) throws CharacterCodingException {
    return decode(utf8, 0, utf8.length);
  }

  /** Decodes a range, with U+FFFD for malformed input. */
  public static String decode(byte[] utf8, int start, int length) throws CharacterCodingException {
    return decode(utf8, start, length, true);
  }

  /** Decodes a range; unless {@code replace}, malformed input is an error. */
  public static String decode(byte[] utf8, int start, int length, boolean replace)
      throws CharacterCodingException {
    return replace
        ? new String(utf8, start, length, UTF_8)
        : UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8, start, length)).toString();
  }

  /** Fails unless the array is well-formed UTF-8. */
  public static void validateUTF8(byte[] utf8) throws MalformedInputException {
    validateUTF8(utf8, 0, utf8.length);
  }

  /** Fails unless the range is well-formed UTF-8. */
  public static void validateUTF8(byte[] utf8, int start, int len) throws MalformedInputException {
    Utf8Strings.validate(utf8, start, len);
  }

  /**
   * Consumes as many bytes as the next one implies and returns their code point, without
   * validation. At a continuation byte it consumes nothing and returns -1.
   */
  public static int bytesToCodePoint(ByteBuffer bytes) {
    return Utf8Strings.nextCodePoint(bytes);
  }

  /** Returns the {@link #getLength} that a Text of this string would have. */
  public static int utf8Length(String text) {
    return Math.toIntExact(Utf8Strings.length(text));
  }

  /** Orders serialized Texts without building them. */
  public static class Comparator extends WritableComparator {
    /** Creates a comparator like the registered one. */
    public Comparator() {
      super(Text.class);
    }

    @Override
    public int compare(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
      // A length up to 127 is its own prefix, and then no address has to wait for a load.
      if ((b1[s1] | b2[s2]) >= 0) {
        return compareBytes(b1, s1 + 1, l1 - 1, b2, s2 + 1, l2 - 1);
      }
      int prefix1 = VarInts.sizeFromFirst(b1[s1]);
      int prefix2 = VarInts.sizeFromFirst(b2[s2]);
      return compareBytes(b1, s1 + prefix1, l1 - prefix1, b2, s2 + prefix2, l2 - prefix2);
    }
  }
}
