package org.writablerpc.core.internal.transport;

/**
 * How large one method's requests or replies have lately been. Shared without synchronization: a
 * lost update only misjudges a size.
 */
public final class SizeHint {
  /** The smallest first array, which holds the prefix of a frame and a small value. */
  private static final int SMALL = 32;

  /** A guess is trusted only up to this size, so that a wrong one wastes little. */
  private static final int LARGEST_FIRST_ARRAY = 64 * 1024;

  private int expected;

  public SizeHint() {}

  /** Follows a larger frame at once, and smaller ones gradually. */
  public void record(int bytes) {
    int next = Math.max(bytes, expected - expected / 4);
    if (next != expected) {
      expected = next;
    }
  }

  public int expected() {
    return expected;
  }

  /** The array to start with. One for a large frame is made when its size is known. */
  public int capacity() {
    int bytes = expected;
    if (bytes <= 8 * SMALL) {
      return Math.max(
          bytes, SMALL); // Growing so small an array now and then costs less than room to spare.
    }
    return bytes > LARGEST_FIRST_ARRAY ? 8 * SMALL : bytes + bytes / 8;
  }
}
