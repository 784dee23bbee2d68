package org.writablerpc.io;

import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.classes.CodecContext;

/**
 * Refuses a map whose keys were made to share a hash, which would take quadratic time to read.
 *
 * <p>The format fixes the hashes of the built-in types, so they cannot be salted. An application's
 * keys are never refused: their hash is the application's to choose.
 */
final class CollisionGuard {
  /** Each key is compared with all others of its hash, so this bounds the work for one key. */
  private static final int MAX_KEYS_PER_HASH = 1024;

  /** The counters take 128 KiB, and are enough that different hashes seldom share one. */
  private static final int SLOT_BITS = 16;

  /** Honest keys of these share hashes. HashMap copes, provided that they are of one class. */
  private static final Set<Class<?>> TREE_KEYS =
      Set.of(LongWritable.class, VLongWritable.class, DoubleWritable.class);

  private int keys;
  private char @Nullable [] counts;
  private @Nullable Class<?> crowdedClass;

  void check(Writable key) throws IOException {
    if (++keys > MAX_KEYS_PER_HASH) {
      count(key);
    }
  }

  private void count(Writable key) throws IOException {
    if (counts == null) {
      CodecContext.current().charge(Character.BYTES << SLOT_BITS);
      counts = new char[1 << SLOT_BITS];
    }
    Class<?> type = key.getClass();
    int slot = ((key.hashCode() + type.hashCode()) * 0x9e3779b9) >>> (Integer.SIZE - SLOT_BITS);
    // Different hashes share slots too, so the allowance grows at four times their average.
    if (++counts[slot] > MAX_KEYS_PER_HASH + (keys >>> (SLOT_BITS - 2))) {
      checkCrowd(type);
      counts[slot] = 0;
    }
  }

  private void checkCrowd(Class<?> type) throws LimitExceededException {
    if (TREE_KEYS.contains(type) && (crowdedClass == null || crowdedClass == type)) {
      crowdedClass = type;
    } else if (ClassNames.isBuiltInWritable(type)) {
      throw new LimitExceededException("Over " + MAX_KEYS_PER_HASH + " " + type.getSimpleName()
          + " keys of a MapWritable share one hash; use a SortedMapWritable for such keys");
    }
  }
}
