package org.writablerpc.server;

import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.internal.transport.FramedConnection;

/**
 * Tells when a slow peer must go. It is welcome until the memory that waits on it, for a frame that
 * it has yet to finish or to read, is wanted by others. For the loop's owner.
 */
final class HoardingWatch {
  private static final long LEAST_BYTES_PER_TICK = 256 * 1024;
  private static final int SLOW_TICKS_TOLERATED = 2;

  private long movedAtLastTick;
  private long refusalsAtLastTick;
  private int slowTicks;

  /** To be asked at each tick of the link. */
  boolean isHoarding(FramedConnection link, MemoryBudget budget) {
    long moved = link.bytesMoved();
    long refusals = budget.refusalsOfModestAccounts();
    boolean slow = link.isWaitingOnPeer() && moved - movedAtLastTick < LEAST_BYTES_PER_TICK;
    boolean wanted = refusals != refusalsAtLastTick;
    slowTicks = slow ? slowTicks + 1 : 0;
    movedAtLastTick = moved;
    refusalsAtLastTick = refusals;
    return wanted && slowTicks >= SLOW_TICKS_TOLERATED;
  }
}
