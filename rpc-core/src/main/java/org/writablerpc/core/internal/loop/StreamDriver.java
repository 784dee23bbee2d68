package org.writablerpc.core.internal.loop;

/**
 * The waits of the thread at one end of a stream. While they come often, that thread {@linkplain
 * Loop#driveForStream drives} the loop, so an item passes through one thread and stays in one cache.
 *
 * <p>Used by one thread at a time.
 */
public final class StreamDriver {
  /** The thread drives only after this many prompt returns, so a short stream never stalls the loop. */
  private static final int REGULAR = 16;

  /** A late return stalls the loop, so it cancels several prompt ones. */
  private static final int COST_OF_BEING_LATE = REGULAR / 2;

  /** A stream whose waits are further apart is too slow to gain. */
  private static final long LONGEST_ROUND_NANOS = 2_000_000;

  private final Loop loop;
  private final AdaptiveSpin adaptiveSpin = new AdaptiveSpin();
  private long lastWaitBegan;
  private long lastWaitEnded;
  private boolean driving;

  /** Grows each time that the thread is back soon, and falls faster when it is not. */
  private int regularity;

  public StreamDriver(Loop loop) {
    this.loop = loop;
  }

  public Waiter newWaiter() {
    return new Waiter(adaptiveSpin);
  }

  /** Waits for the signal, or for an interrupt, whose flag stays set. */
  public void await(Waiter waiter) {
    LoopThread.giveUpLoop();
    long now = System.nanoTime();
    regularity =
        now - lastWaitEnded < Watchdog.TICK_NANOS && now - lastWaitBegan < LONGEST_ROUND_NANOS
            ? Math.min(regularity + 1, 2 * REGULAR)
            : Math.max(regularity - COST_OF_BEING_LATE, 0);
    lastWaitBegan = now;
    if (regularity >= REGULAR && waiter.mayDrive()) {
      driving = true;
      loop.driveForStream(waiter);
    } else {
      leave();
    }
    waiter.await();
    lastWaitEnded = System.nanoTime();
  }

  /** Says that the thread will not be back soon. Without it, the loop stalls for a moment. */
  public void leave() {
    if (driving) {
      driving = false;
      loop.resumeInBackground();
    }
  }
}
