package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.Payloads;

/**
 * A resizable run of bytes, written after a four-byte length.
 *
 * <p>{@link #getBytes} is the backing array and is usually longer than the content; {@link
 * #copyBytes} is exact.
 */
public class BytesWritable extends BinaryComparable
    implements WritableComparable<BinaryComparable> {
  static {
    WritableComparator.define(BytesWritable.class, new Comparator());
  }

  private byte[] bytes;
  private int length;

  /** Starts empty. */
  public BytesWritable() {
    this(Buffers.EMPTY);
  }

  /** Adopts {@code bytes} without copying. */
  public BytesWritable(byte[] bytes) {
    this(bytes, bytes.length);
  }

  /** Adopts {@code bytes} without copying; the first {@code length} are the content. */
  public BytesWritable(byte[] bytes, int length) {
    Objects.checkFromIndexSize(0, length, bytes.length);
    this.bytes = bytes;
    this.length = length;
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

  /**
   * Returns the backing array.
   *
   * @deprecated use {@link #getBytes}
   */
  @Deprecated
  @SuppressWarnings("InlineMeSuggester") // That annotation is not among our dependencies.
  public byte[] get() {
    return getBytes();
  }

  /**
   * Returns the length of the content.
   *
   * @deprecated use {@link #getLength}
   */
  @Deprecated
  @SuppressWarnings("InlineMeSuggester") // That annotation is not among our dependencies.
  public int getSize() {
    return getLength();
  }

  /** Changes the length and keeps the content. New bytes are undefined. */
  public void setSize(int size) {
    if (size < 0) {
      throw new IllegalArgumentException("Size " + size + " is negative");
    }
    if (size > bytes.length) {
      setCapacity(Buffers.halfAgain(size));
    }
    length = size;
  }

  /** Returns the length of the backing array. */
  public int getCapacity() {
    return bytes.length;
  }

  /** Resizes the backing array exactly, and cuts the content if it no longer fits. */
  public void setCapacity(int capacity) {
    if (capacity != bytes.length) {
      bytes = Arrays.copyOf(bytes, capacity);
      length = Math.min(length, capacity);
    }
  }

  /** Copies the content of {@code other}. */
  public void set(BytesWritable other) {
    set(other.bytes, 0, other.length);
  }

  /** Copies a range of {@code source}. */
  public void set(byte[] source, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, source.length);
    if (length > bytes.length) {
      bytes = new byte[Buffers.halfAgain(length)];
    }
    System.arraycopy(source, offset, bytes, 0, length);
    this.length = length;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    WritableUtils.writeSized(out, bytes, length);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    DataInput direct = Buffers.direct(in);
    int declared = Payloads.checkLength(direct.readInt(), "A BytesWritable");
    if (declared <= bytes.length) {
      direct.readFully(bytes, 0, declared);
    } else {
      bytes = Payloads.read(direct, declared, Buffers.halfAgain(declared));
    }
    length = declared;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BytesWritable && super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }

  /** Returns the content as hex pairs, such as {@code 01 ff}. */
  @Override
  public String toString() {
    return HexFormat.ofDelimiter(" ").formatHex(bytes, 0, length);
  }

  /** Orders serialized BytesWritables without building them. */
  public static class Comparator extends WritableComparator {
    /** Creates a comparator like the registered one. */
    public Comparator() {
      super(BytesWritable.class);
    }

    @Override
    public int compare(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
      int prefix = Integer.BYTES;
      return compareBytes(b1, s1 + prefix, l1 - prefix, b2, s2 + prefix, l2 - prefix);
    }
  }
}
