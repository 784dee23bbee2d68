package org.writablerpc.io.internal.bytes;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The names of classes and constants that were read lately. Reading one again allocates nothing, and
 * gives a string whose hash code is at hand. Thread-safe, and of a fixed size.
 */
public final class RecentNames {
  /** Nearly all class names are shorter, and the limit bounds the heap that the cache keeps. */
  private static final int MAX_BYTES = 256;

  /** Threads race for the slots, whose content is immutable. */
  private static final @Nullable Name[] SLOTS = new Name[512];

  private static final class Name {
    final byte[] bytes;
    final String text;

    Name(byte[] bytes) {
      this.bytes = bytes;
      this.text = new String(bytes, US_ASCII);
    }
  }

  private RecentNames() {}

  /** Returns the name in that range, or null unless it is short and ASCII. */
  public static @Nullable String get(byte[] bytes, int start, int length) {
    if (length == 0 || length > MAX_BYTES) {
      return null;
    }
    int end = start + length;
    // Class names share their beginnings, and many end in "Writable".
    int hash = (length * 31 + bytes[end - 1]) * 31 + bytes[Math.max(start, end - 2)];
    hash = (hash * 31 + bytes[Math.max(start, end - 9)]) * 31 + bytes[Math.max(start, end - 12)];
    int slot = hash & (SLOTS.length - 1);
    Name name = SLOTS[slot];
    if (name == null || !Arrays.equals(name.bytes, 0, name.bytes.length, bytes, start, end)) {
      if (!Latin1.isAscii(bytes, start, length)) {
        return null;
      }
      name = new Name(Arrays.copyOfRange(bytes, start, end));
      SLOTS[slot] = name;
    }
    return name.text;
  }
}
