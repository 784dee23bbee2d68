package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.BigEndian;

/** A short in two bytes. */
public class ShortWritable implements WritableComparable<ShortWritable> {
  static {
    WritableComparator.define(ShortWritable.class, new Comparator());
  }

  private short value;

  /** Starts as zero. */
  public ShortWritable() {}

  /** Starts as {@code value}. */
  public ShortWritable(short value) {
    this.value = value;
  }

  /** Returns the value. */
  public short get() {
    return value;
  }

  /** Replaces the value. */
  public void set(short value) {
    this.value = value;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Buffers.direct(out).writeShort(value);
    Buffers.settle(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    value = Buffers.direct(in).readShort();
  }

  @Override
  public int compareTo(ShortWritable other) {
    return Integer.compare(value, other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ShortWritable that && value == that.value;
  }

  @Override
  public int hashCode() {
    return value;
  }

  @Override
  public String toString() {
    return String.valueOf(value);
  }

  /** Orders serialized ShortWritables without building them. */
  public static class Comparator extends WritableComparator {
    /** Creates a comparator like the registered one. */
    public Comparator() {
      super(ShortWritable.class);
    }

    @Override
    public int compare(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
      return Integer.compare(BigEndian.getShort(b1, s1), BigEndian.getShort(b2, s2));
    }
  }
}
