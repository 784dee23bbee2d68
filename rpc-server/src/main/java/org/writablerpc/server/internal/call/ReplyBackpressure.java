package org.writablerpc.server.internal.call;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.Job;
import org.writablerpc.core.internal.loop.Loop;

/**
 * Holds back a connection's calls while their replies would have nowhere to go.
 *
 * <p>A small request can bring a large reply, so limiting requests is not enough. A call starts
 * only while few replies are unsent, and a method known for large replies must first get a promise
 * of room. The calls that hold promises may be waiting for one that is held back, so when nothing
 * moves one more is let through.
 *
 * <p>Any thread may ask for a promise or count a reply; all else runs only on the event loop.
 */
public final class ReplyBackpressure {
  /** A job that can be held back. */
  interface Call extends Job {
    /** Whether its reply will have somewhere to go, or it needs none. */
    boolean mayStart();
  }

  static final int REFUSED = -1;

  /** Smaller replies are not worth a promise. */
  private static final int LARGE_BYTES = 16 * 1024;

  /** Smaller replies take little more than their calls did, and are not worth counting. */
  private static final int SMALL_BYTES = 1024;

  /** More would only come back when the first few had used up the room. */
  private static final int RESUMED_AT_ONCE = 64;

  /** Replies that are being written move far more often than this, and a caller hardly notices it. */
  private static final long STALL_NANOS = 5_000_000;

  /** With half the memory promised, each further call is a risk, so few are let through. */
  private static final long STALL_NANOS_WHEN_FULL = 1_000_000_000;

  private final Loop loop;
  private final long memoryBound;
  private final AtomicLong promised = new AtomicLong();
  private final AtomicLong onTheirWay = new AtomicLong();
  private final Queue<Call> heldBack = new ArrayDeque<>(1);
  private volatile boolean congested;
  private boolean stalled;
  private boolean moved;
  private boolean watching;

  public ReplyBackpressure(Loop loop, long memoryBound) {
    this.loop = loop;
    this.memoryBound = memoryBound;
  }

  public boolean isCongested() {
    return congested;
  }

  /** Returns the bytes promised, often none, or {@link #REFUSED}. */
  int tryPromise(int expectedBytes) {
    if (congested) {
      return REFUSED;
    }
    if (expectedBytes < LARGE_BYTES) {
      return onTheirWay.get() > memoryBound / 16 ? REFUSED : 0;
    }
    for (long before = promised.get(); ; before = promised.get()) {
      if (before > 0 && before + expectedBytes > memoryBound / 8 && !(loop.isOwner() && stalled)) {
        return REFUSED;
      }
      if (promised.compareAndSet(before, before + expectedBytes)) {
        return expectedBytes;
      }
    }
  }

  /**
   * Counts a reply that is on its way to the loop, which may be far behind the handlers. Either
   * argument may be null. For any thread.
   */
  void replaceOnItsWay(@Nullable Reply before, @Nullable Reply after) {
    long change = counted(after) - counted(before);
    if (change != 0) {
      onTheirWay.addAndGet(change);
    }
  }

  private static long counted(@Nullable Reply reply) {
    return reply == null || reply.heldBytes() < SMALL_BYTES ? 0 : reply.heldBytes();
  }

  /** Ends a promise. */
  void settle(int promisedBytes) {
    promised.addAndGet(-promisedBytes);
    moved = true;
    resume(RESUMED_AT_ONCE);
  }

  void holdBack(Call call) {
    assert loop.isOwner();
    heldBack.add(call);
    resume(1);
  }

  /** Returns whether that changed {@link #isCongested}. */
  public boolean setUnsent(long bytes) {
    boolean changed = congested != (bytes > memoryBound / 16);
    if (changed) {
      congested = !congested;
    }
    return changed;
  }

  public void onFlushed() {
    resume(RESUMED_AT_ONCE);
  }

  /** Lets go of the calls held back, which have all been abandoned. */
  public void close() {
    resume(Integer.MAX_VALUE);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The timer is never cancelled.
  private void resume(int most) {
    for (int i = 0; i < most && !heldBack.isEmpty() && heldBack.element().mayStart(); i++) {
      loop.submit(heldBack.remove());
    }
    if (!heldBack.isEmpty() && !congested && !watching) {
      watching = true;
      moved = false;
      boolean full = promised.get() > memoryBound / 2;
      loop.schedule(this::breakStall, full ? STALL_NANOS_WHEN_FULL : STALL_NANOS);
    }
  }

  private void breakStall() {
    stalled = !moved;
    resume(1);
    stalled = false;
    watching = false;
    resume(RESUMED_AT_ONCE);
  }
}
