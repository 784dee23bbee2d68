package org.writablerpc.io;

import org.jspecify.annotations.Nullable;

/** A value whose order, equality and hash are those of its bytes. */
public abstract class BinaryComparable implements Comparable<BinaryComparable> {
  /** Creates an instance of a subclass. */
  public BinaryComparable() {}

  /** Returns how many bytes of {@link #getBytes} are content. */
  public abstract int getLength();

  /** Returns the backing array, which is valid only up to {@link #getLength}. */
  public abstract byte[] getBytes();

  /** Compares contents as {@link WritableComparator#compareBytes} does. */
  @Override
  public int compareTo(BinaryComparable other) {
    return compareTo(other.getBytes(), 0, other.getLength());
  }

  /** Compares this content with a range of bytes. */
  public int compareTo(byte[] other, int offset, int length) {
    return RawOrder.compareBytes(getBytes(), 0, getLength(), other, offset, length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BinaryComparable that
        && getLength() == that.getLength()
        && compareTo(that.getBytes(), 0, that.getLength()) == 0;
  }

  @Override
  public int hashCode() {
    return RawOrder.hashBytes(getBytes(), 0, getLength());
  }
}
