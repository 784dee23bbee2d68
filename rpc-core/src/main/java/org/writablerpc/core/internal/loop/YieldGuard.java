package org.writablerpc.core.internal.loop;

import com.google.errorprone.annotations.concurrent.GuardedBy;

/**
 * Stops all yielding in the process while other threads keep the cores busy.
 *
 * <p>A yield to a busy thread costs a whole time slice, while a sleeper is woken at once. Long
 * yields fill a leaky bucket, and a full bucket starts a pause that doubles while the trouble
 * lasts. One long yield cannot fill it, however many threads shared it, as in a collector's pause.
 * But it is still full just after a pause, so it costs one slice to learn that nothing changed.
 */
final class YieldGuard {
  /** A yield that takes this long has cost another thread's time slice. */
  private static final long LONG_YIELD_NANOS = 1_000_000;

  /** One yield adds less than half a bucket, so it takes three to start a pause. */
  private static final long MOST_PER_YIELD_NANOS = 4_000_000;

  /** The time that may be lost to long yields before yielding stops. */
  private static final long BUCKET_NANOS = 10_000_000;

  /** The first pause is short, since the cores may have been busy only for a moment. */
  private static final long SHORTEST_PAUSE_NANOS = 25_000_000;

  /** At this length the slice lost after each pause is negligible, and yielding still resumes soon. */
  private static final long LONGEST_PAUSE_NANOS = 400_000_000;

  /** The bucket leaks one part in this many of the time between long yields. */
  private static final int LEAK_DIVISOR = 4;

  private static volatile long pausedUntil = System.nanoTime() - LONGEST_PAUSE_NANOS;

  @GuardedBy("YieldGuard.class")
  private static long level;

  @GuardedBy("YieldGuard.class")
  private static long lastLongYieldEnd = System.nanoTime();

  @GuardedBy("YieldGuard.class")
  private static long pause = SHORTEST_PAUSE_NANOS;

  private YieldGuard() {}

  /** Whether a thread may yield at that {@link System#nanoTime}. */
  static boolean allows(long now) {
    return now - pausedUntil >= 0;
  }

  /** Yields, and returns the time afterwards. */
  @SuppressWarnings("ThreadPriorityCheck") // A measured alternative to sleeping; never needed.
  static long yieldFrom(long start) {
    Thread.yield();
    long end = System.nanoTime();
    if (end - start > LONG_YIELD_NANOS) {
      recordLongYield(start, end);
    }
    return end;
  }

  static void yieldIfAllowed() {
    long now = System.nanoTime();
    if (allows(now)) {
      yieldFrom(now);
    }
  }

  private static synchronized void recordLongYield(long start, long end) {
    long gap = start - lastLongYieldEnd;
    if (gap < 0) {
      return;
    }
    lastLongYieldEnd = end;
    level = Math.max(0, level - gap / LEAK_DIVISOR) + Math.min(end - start, MOST_PER_YIELD_NANOS);
    if (level >= BUCKET_NANOS) {
      boolean again = end - pausedUntil < 2 * SHORTEST_PAUSE_NANOS;
      pause = again ? Math.min(2 * pause, LONGEST_PAUSE_NANOS) : SHORTEST_PAUSE_NANOS;
      pausedUntil = end + pause;
      lastLongYieldEnd = pausedUntil;
      level = BUCKET_NANOS;
    }
  }
}
