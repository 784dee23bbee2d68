package org.writablerpc.client.internal.call;

/**
 * Keeps failing servers from a storm: retries may number a tenth of recent calls and a small
 * reserve. "Recent" is this period and the one before. Accessed only on the event loop.
 */
final class RetryBudget {
  /** Long enough to hold many calls, and short enough that a busy past pays for no later storm. */
  private static final long PERIOD_NANOS = 5_000_000_000L;

  private static final int CALLS_PER_RETRY = 10;

  /** It lets a client that makes few calls retry at all. */
  private static final int RESERVE = 10;

  private long periodStart;
  private long calls;
  private long earlierCalls;
  private long spent;
  private long earlierSpent;
  private long nextOverdraftAt;

  void onCall(long now) {
    roll(now);
    calls++;
  }

  boolean trySpend(long now) {
    roll(now);
    if (spent + earlierSpent >= (calls + earlierCalls) / CALLS_PER_RETRY + RESERVE) {
      return false;
    }
    spent++;
    return true;
  }

  /** Grants leave to {@link #overdraw} for one event, unless another has had it recently. */
  boolean tryOpenOverdraft(long now) {
    if (now < nextOverdraftAt) {
      return false;
    }
    nextOverdraftAt = now + 2 * PERIOD_NANOS;
    return true;
  }

  /** Spends what may not be there. Later retries go without. */
  void overdraw() {
    spent++;
  }

  private void roll(long now) {
    long elapsed = now - periodStart;
    if (elapsed >= PERIOD_NANOS) {
      boolean adjacent = elapsed < 2 * PERIOD_NANOS;
      earlierCalls = adjacent ? calls : 0;
      earlierSpent = adjacent ? spent : 0;
      calls = 0;
      spent = 0;
      periodStart = now;
    }
  }
}
