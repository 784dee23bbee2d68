package org.writablerpc.core.loop;

import java.util.function.BooleanSupplier;

/**
 * Whether staying awake has lately paid for one kind of wait. Each miss in a row doubles the number
 * of waits that go straight to sleep.
 *
 * <p>Shared without synchronization: a lost update costs one needless spin or sleep.
 */
public final class Spin {
  private static final int MOST_SKIPPED = 255;
  private static final long POLLING_NANOS = 50_000;

  /** A yield takes longer than a poll even if nobody wants the core, and nothing is seen meanwhile. */
  private static final long YIELD_GAP_NANOS = 2_500;

  private int penalty;
  private int toSkip;

  /** Makes a record with no misses. */
  public Spin() {}

  /** Polls for a short while, if that is worth trying, and says whether it found something. */
  boolean poll(BooleanSupplier found) {
    if (!isWorthTrying()) {
      return false;
    }
    long start = System.nanoTime();
    long nextYield = start;
    for (long now = start; now - start < POLLING_NANOS && YieldGuard.allows(now); ) {
      if (now - nextYield >= 0) {
        nextYield = now + YIELD_GAP_NANOS;
        now = YieldGuard.yieldFrom(now);
      } else {
        now = System.nanoTime();
      }
      if (found.getAsBoolean()) {
        hit();
        return true;
      }
    }
    missed();
    return false;
  }

  boolean isWorthTrying() {
    if (toSkip <= 0) {
      return true;
    }
    toSkip--;
    return false;
  }

  void hit() {
    if (penalty != 0) {
      penalty = 0;
      toSkip = 0;
    }
  }

  void missed() {
    toSkip = penalty;
    penalty = Math.min(2 * penalty + 1, MOST_SKIPPED);
  }
}
