package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.VarInts;

/** A long in one to nine bytes, fewer for values nearer zero. */
// Naming Comparable lets HashMap keep the many keys that share a hash in a tree.
public class VLongWritable implements WritableComparable<VLongWritable>, Comparable<VLongWritable> {
  static {
    WritableComparator.define(VLongWritable.class, new Comparator());
  }

  private long value;

  /** Starts as zero. */
  public VLongWritable() {}

  /** Starts as {@code value}. */
  public VLongWritable(long value) {
    this.value = value;
  }

  /** Returns the value. */
  public long get() {
    return value;
  }

  /** Replaces the value. */
  public void set(long value) {
    this.value = value;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    VarInts.write(Buffers.direct(out), value);
    Buffers.settle(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    value = VarInts.readLong(Buffers.direct(in));
  }

  @Override
  public int compareTo(VLongWritable other) {
    return Long.compare(value, other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VLongWritable that && value == that.value;
  }

  /** Returns the low 32 bits, as Hadoop does. */
  @Override
  public int hashCode() {
    return (int) value;
  }

  @Override
  public String toString() {
    return String.valueOf(value);
  }

  /** Orders serialized VLongWritables without building them. */
  public static class Comparator extends WritableComparator {
    /** Creates a comparator like the registered one. */
    public Comparator() {
      super(VLongWritable.class);
    }

    @Override
    public int compare(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
      return RawOrder.compareVLongs(b1, s1, b2, s2);
    }
  }
}
