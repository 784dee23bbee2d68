package org.writablerpc.core.internal.stream;

import org.writablerpc.core.internal.memory.MemoryBudget;

/**
 * How far the sender of a stream may be ahead of its reader. It is not thread-safe; its
 * {@link InboundStream} locks around each use.
 *
 * <p>Invariant: the account holds the whole window, or what is buffered if that is more, so credit
 * is never a promise that cannot be kept. The window starts small, which makes idle streams cheap,
 * and doubles while the reader runs dry and memory is plentiful.
 */
public final class Window {
  /** The credit that a call's results have without a CREDIT frame. */
  public static final int FIRST_BYTES = 16 * 1024;

  /** The credit that a frame takes beside its items, since tiny frames take more than their bytes. */
  static final int FRAME_COST = 64;

  /** Enough to keep a fast network busy, and a bound on what one stream holds. */
  private static final int LARGEST_BYTES = 4 * 1024 * 1024;

  /** A grant costs the reader a write, so it waits until half the window is left, or this much. */
  private static final int MOST_LEFT_AT_GRANT = 1024 * 1024;

  private final MemoryBudget.Account account;
  private int size = FIRST_BYTES;
  private long credit;
  private long owed;
  private long buffered;
  private long held;
  private boolean ranDry;
  private boolean closed;

  /** {@code granted} says that the sender starts with {@link #FIRST_BYTES} of credit. */
  Window(MemoryBudget.Account account, boolean granted) {
    this.account = account;
    credit = granted ? size : 0;
    owed = size - credit;
  }

  boolean tryOpen() {
    return tryHold(size);
  }

  boolean hasCredit() {
    return credit > 0;
  }

  /** Counts a frame that has arrived, unless there is no room for it. */
  boolean tryBuffer(int cost) {
    long over = Math.max(size, buffered + cost) - held;
    // Any full window is overdrawn a little, which must not fail it when the account is at its
    // share.
    if (over > 0 && over <= FIRST_BYTES && account.tryChargeBeyondShare(over)) {
      held += over;
    }
    if (!tryHold(Math.max(size, buffered + cost))) {
      return false;
    }
    credit -= cost;
    buffered += cost;
    return true;
  }

  void onRead(int cost) {
    owed += cost;
    buffered -= cost;
    tryHold(Math.max(size, buffered));
  }

  void onRanDry() {
    ranDry = true;
  }

  /** The credit to send now; zero while too little has been read to be worth a frame. */
  long takeGrant() {
    if (closed || size - owed > Math.min(size / 2, MOST_LEFT_AT_GRANT)) {
      return 0;
    }
    long grant = owed;
    if (ranDry
        && size < LARGEST_BYTES
        && account.isRoomy()
        && tryHold(Math.max(2L * size, buffered))) {
      grant += size;
      size *= 2;
    }
    ranDry = false;
    owed = 0;
    credit += grant;
    return grant;
  }

  /** Stops counting. What is still buffered is the reader's, like any other result. */
  void close() {
    tryHold(0);
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }

  private boolean tryHold(long bytes) {
    if (closed || (bytes > held && !account.tryCharge(bytes - held))) {
      return false;
    }
    if (bytes < held) {
      account.release(held - bytes);
    }
    held = bytes;
    return true;
  }
}
