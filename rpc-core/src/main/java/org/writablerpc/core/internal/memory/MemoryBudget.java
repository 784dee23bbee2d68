package org.writablerpc.core.internal.memory;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A bound on the bytes held for calls, shared fairly between accounts. Thread-safe.
 *
 * <p>An account's share is three quarters of what the others leave. So a lone account can use most
 * of the bound, busy ones settle at equal parts, and none can take the last of it.
 *
 * <p>Only whole granules of an account count against the bound. Small calls thus seldom touch the
 * shared counter, and an account that holds nothing can always afford one.
 */
public final class MemoryBudget {
  /** An account that holds less than this takes nothing from the others. */
  public static final long GRANULE = 4096;

  /** A few blocked writes can pass a small bound by a quarter, which is no reason for alarm. */
  private static final long LEAST_OVERRUN = 8 * 1024 * 1024;

  private final long bound;
  private final AtomicLong used = new AtomicLong();
  private final AtomicLong refusals = new AtomicLong();

  public MemoryBudget(long bound) {
    this.bound = bound;
  }

  public long bound() {
    return bound;
  }

  /** The bytes held by all accounts, each rounded down to whole granules. */
  public long used() {
    return used.get();
  }

  /** How many charges have been refused to accounts that held less than an eighth of the bound. */
  public long refusalsOfModestAccounts() {
    return refusals.get();
  }

  /** Whether charges that cannot be refused have gone far past the bound. */
  public boolean isOverrun() {
    return used.get() - bound > Math.max(bound / 4, LEAST_OVERRUN);
  }

  public Account newAccount() {
    return new Account();
  }

  private static long counted(long held) {
    return held & -GRANULE;
  }

  /** The bytes held for one connection, or one client. */
  public final class Account {
    private final AtomicLong held = new AtomicLong();

    private Account() {}

    public long held() {
      return held.get();
    }

    public long bound() {
      return bound;
    }

    /** Whether so little of the bound is in use that memory may be spent on speed. */
    public boolean isRoomy() {
      return used.get() < bound / 4;
    }

    /** Charges for new work, if that keeps the account within its share. */
    public boolean tryCharge(long bytes) {
      return tryCharge(bytes, true);
    }

    /** Charges for finishing work already done, which may use whatever is left of the bound. */
    public boolean tryChargeBeyondShare(long bytes) {
      return tryCharge(bytes, false);
    }

    /** Charges for bytes that are held whether or not they fit. */
    public void charge(long bytes) {
      long after = held.addAndGet(bytes);
      long change = counted(after) - counted(after - bytes);
      if (change != 0) {
        used.addAndGet(change);
      }
    }

    public void release(long bytes) {
      charge(-bytes);
    }

    private boolean tryCharge(long bytes, boolean withinShare) {
      long after = held.addAndGet(bytes);
      long change = counted(after) - counted(after - bytes);
      if (change == 0 && after < GRANULE) {
        return true;
      }
      long total = change == 0 ? used.get() : used.addAndGet(change);
      long leftByOthers = bound - (total - counted(after));
      if (after <= (withinShare ? leftByOthers - leftByOthers / 4 : leftByOthers)) {
        return true;
      }
      release(bytes);
      if (after - bytes < bound / 8) {
        refusals.incrementAndGet();
      }
      return false;
    }
  }
}
