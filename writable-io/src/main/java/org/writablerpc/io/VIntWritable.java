package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.VarInts;

/** An int in one to five bytes, fewer for values nearer zero. */
public class VIntWritable implements WritableComparable<VIntWritable> {
  static {
    WritableComparator.define(VIntWritable.class, new Comparator());
  }

  private int value;

  /** Starts as zero. */
  public VIntWritable() {}

  /** Starts as {@code value}. */
  public VIntWritable(int value) {
    this.value = value;
  }

  /** Returns the value. */
  public int get() {
    return value;
  }

  /** Replaces the value. */
  public void set(int value) {
    this.value = value;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    VarInts.write(Buffers.direct(out), value);
    Buffers.settle(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    value = VarInts.readInt(Buffers.direct(in));
  }

  @Override
  public int compareTo(VIntWritable other) {
    return Integer.compare(value, other.value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VIntWritable that && value == that.value;
  }

  @Override
  public int hashCode() {
    return value;
  }

  @Override
  public String toString() {
    return String.valueOf(value);
  }

  /** Orders serialized VIntWritables without building them. */
  public static class Comparator extends WritableComparator {
    /** Creates a comparator like the registered one. */
    public Comparator() {
      super(VIntWritable.class);
    }

    @Override
    public int compare(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
      return RawOrder.compareVLongs(b1, s1, b2, s2);
    }
  }
}
