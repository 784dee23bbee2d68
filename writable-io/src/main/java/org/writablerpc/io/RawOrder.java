package org.writablerpc.io;

import java.io.EOFException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.writablerpc.io.internal.bytes.VarInts;

/** The order and the hash of serialized keys. */
final class RawOrder {
  /** Only beyond this length is the JDK's vectorized comparison worth its set-up. */
  private static final int SHORT_KEY = 64;

  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private RawOrder() {}

  /**
   * The difference of the first unequal bytes, unsigned, or else of the lengths.
   *
   * <p>Most keys differ early, where a loop would cost more to set up than to run. The rare paths
   * are written out too: the JIT leaves a call on a rare path, and any call slows the common one.
   */
  static int compareBytes(byte[] b1, int s1, int l1, byte[] b2, int s2, int l2) {
    int common = Math.min(l1, l2);
    if (common < 2 * Long.BYTES) {
      int difference = common > 0 ? (b1[s1] & 0xff) - (b2[s2] & 0xff) : 0;
      if (difference != 0) {
        return difference;
      }
      for (int i = 1; i < common && difference == 0; i++) {
        difference = (b1[s1 + i] & 0xff) - (b2[s2 + i] & 0xff);
      }
      return difference != 0 ? difference : l1 - l2;
    }
    long word1 = (long) WORD.get(b1, s1);
    long word2 = (long) WORD.get(b2, s2);
    if (word1 == word2) {
      word1 = (long) WORD.get(b1, s1 + Long.BYTES);
      word2 = (long) WORD.get(b2, s2 + Long.BYTES);
    }
    if (word1 == word2 && common > SHORT_KEY) {
      return Arrays.compareUnsigned(b1, s1, s1 + l1, b2, s2, s2 + l2);
    }
    for (int done = 2 * Long.BYTES; word1 == word2; done += Long.BYTES) {
      if (done >= common) {
        return l1 - l2;
      }
      // The last word overlaps the one before it, so no bytes are left over.
      int at = Math.min(done, common - Long.BYTES);
      word1 = (long) WORD.get(b1, s1 + at);
      word2 = (long) WORD.get(b2, s2 + at);
    }
    return firstDifference(word1, word2);
  }

  private static int firstDifference(long word1, long word2) {
    int shift = Long.numberOfTrailingZeros(word1 ^ word2) & -Byte.SIZE;
    return ((int) (word1 >>> shift) & 0xff) - ((int) (word2 >>> shift) & 0xff);
  }

  static int compareVLongs(byte[] b1, int s1, byte[] b2, int s2) {
    try {
      return Long.compare(VarInts.getLong(b1, s1), VarInts.getLong(b2, s2));
    } catch (EOFException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts at 1; for each signed byte, multiplies by 31 and adds it. */
  static int hashBytes(byte[] bytes, int start, int length) {
    int hash = 1;
    int end = start + length;
    int i = start;
    // Four steps at once, so that only one multiplication waits for the last.
    for (; i < end - 3; i += 4) {
      hash = 31 * 31 * 31 * 31 * hash
          + (31 * 31 * 31 * bytes[i] + 31 * 31 * bytes[i + 1] + 31 * bytes[i + 2] + bytes[i + 3]);
    }
    for (; i < end; i++) {
      hash = 31 * hash + bytes[i];
    }
    return hash;
  }
}
