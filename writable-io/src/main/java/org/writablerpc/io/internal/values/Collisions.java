package org.writablerpc.io.internal.values;

import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.compact.Decoder;
import org.writablerpc.io.internal.declared.Container;

/**
 * Counts the keys of one hash table that share a hash code. Unless they are comparable, each is
 * compared with all the others, so a small body could otherwise keep a thread busy for hours.
 */
final class Collisions {
  /** A container of up to this many keys is cheap to fill even if all of them collide. */
  private static final int SMALL = 64;

  private final int[] counts;
  private final int shift;

  /** Secret, so that the input cannot choose which distinct hash codes share a counter. */
  private final int multiplier = ThreadLocalRandom.current().nextInt() | 1;

  private Collisions(int size) {
    counts = new int[Integer.highestOneBit(size)];
    shift = Integer.numberOfLeadingZeros(counts.length) + 1;
  }

  /** Returns a counter, or null where collisions are cheap. */
  static @Nullable Collisions guard(Container container, Class<?> keyClass, int count) {
    boolean cheap = count <= SMALL
        || !container.isHashed()
        || keyClass == String.class
        || keyClass == Integer.class
        || keyClass == Long.class;
    return cheap ? null : new Collisions(count);
  }

  /** Accounts for one more key, which took {@code size} bytes of the body. */
  void count(Decoder in, @Nullable Object key, int size) throws LimitExceededException {
    int earlier = counts[(Objects.hashCode(key) * multiplier) >>> shift]++;
    in.countComparisons((long) earlier * size);
  }
}
