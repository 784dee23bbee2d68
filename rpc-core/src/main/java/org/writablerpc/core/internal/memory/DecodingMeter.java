package org.writablerpc.core.internal.memory;

import org.writablerpc.io.internal.bytes.MemoryMeter;

/**
 * The bytes held while one thread decodes one value. No other thread can close it, so it does without
 * the atomic steps of a {@link MemoryReservation}, which would be a sixth of a small item's cost.
 */
public final class DecodingMeter implements MemoryMeter {
  private final MemoryBudget.Account account;

  /** Negative once it is closed. */
  private long bytes;

  /** Takes over bytes that are already charged to the account. */
  public DecodingMeter(MemoryBudget.Account account, long bytes) {
    this.account = account;
    this.bytes = bytes;
  }

  @Override
  public void charge(long more) throws MemoryReservation.Refused {
    if (!account.tryCharge(more)) {
      throw MemoryReservation.Refused.of(Math.max(bytes, 0) + more, account);
    }
    if (bytes < 0) {
      account.release(more);
    } else {
      bytes += more;
    }
  }

  /** Releases all, before the value is handed over. If it inflates itself later, it is no longer counted. */
  public void close() {
    if (bytes > 0) {
      account.release(bytes);
    }
    bytes = -1;
  }
}
