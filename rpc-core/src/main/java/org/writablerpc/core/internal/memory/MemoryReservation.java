package org.writablerpc.core.internal.memory;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.writablerpc.io.internal.bytes.MemoryMeter;

/**
 * The bytes that one call holds in an account, which decoding adds to. Thread-safe.
 *
 * <p>Invariant: all that was charged is released exactly once, however {@link #close} races with
 * the rest. A value that inflates itself after its call has ended is no longer counted.
 */
public final class MemoryReservation implements MemoryMeter {
  /** Decoding reports in steps of this size, so a smaller value goes unreported. */
  public static final int METERED_BYTES = 16 * 1024;

  private static final long CLOSED = -1;
  private static final AtomicLongFieldUpdater<MemoryReservation> BYTES =
      AtomicLongFieldUpdater.newUpdater(MemoryReservation.class, "bytes");

  private final MemoryBudget.Account account;
  private volatile long bytes;

  /** Takes over bytes that are already charged to the account. */
  public MemoryReservation(MemoryBudget.Account account, long bytes) {
    this.account = account;
    BYTES.lazySet(this, bytes);
  }

  /** There is no room for a decoded value: now, or ever. */
  public static final class Refused extends IOException {
    private static final long serialVersionUID = 1L;

    private final boolean permanent;

    private Refused(long needed, long bound, boolean permanent) {
      super("holding it takes at least %d bytes, and maxHeldBytes (%d) has no room for that%s"
          .formatted(needed, bound, permanent ? "" : " now"));
      this.permanent = permanent;
    }

    static Refused of(long needed, MemoryBudget.Account account) {
      long bound = account.bound();
      return new Refused(needed, bound, needed > bound - bound / 4);
    }

    /** Whether the value would not fit even if nothing else were held. */
    public boolean isPermanent() {
      return permanent;
    }
  }

  @Override
  public void charge(long more) throws Refused {
    if (!tryAdd(more)) {
      throw Refused.of(Math.max(bytes, 0) + more, account);
    }
  }

  /** Adds to the reservation, if the account has room. */
  public boolean tryAdd(long more) {
    if (!account.tryCharge(more)) {
      return false;
    }
    if (!adjust(more)) {
      account.release(more);
    }
    return true;
  }

  /** Releases part of the reservation. */
  public void release(long fewer) {
    if (adjust(-fewer)) {
      account.release(fewer);
    }
  }

  /** Releases all that is left. Later calls do nothing. */
  public void close() {
    long left = bytes == CLOSED ? 0 : BYTES.getAndSet(this, CLOSED);
    if (left > 0) {
      account.release(left);
    }
  }

  private boolean adjust(long change) {
    for (long seen = bytes; seen != CLOSED; seen = bytes) {
      if (BYTES.compareAndSet(this, seen, seen + change)) {
        return true;
      }
    }
    return false;
  }
}
