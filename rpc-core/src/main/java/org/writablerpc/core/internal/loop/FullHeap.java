package org.writablerpc.core.internal.loop;

import java.util.concurrent.locks.LockSupport;

/**
 * Waits out a heap that the application has filled, which is often over in a moment. For steps that
 * are safe to begin again, and whose loss would outlast that: a timer, or the end of a connection.
 *
 * <p>Each such step has a loop of its own, since even passing it as a lambda would take memory.
 */
public final class FullHeap {
  /** Gives other threads time to free memory, since each failed try costs a collection. */
  private static final long PAUSE_NANOS = 10_000_000;

  /** The wait must end, because the waiting thread may itself keep memory from being freed. */
  private static final long GIVE_UP_NANOS = 10_000_000_000L;

  private FullHeap() {}

  /** Returns what to pass to {@link #pause}. It also loads this class while there is room to. */
  public static long begin() {
    return System.nanoTime();
  }

  /** Pauses before the next try, or at last throws the error. */
  public static void pause(OutOfMemoryError error, long since) {
    if (System.nanoTime() - since > GIVE_UP_NANOS) {
      throw error;
    }
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(PAUSE_NANOS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
