package org.writablerpc.core.internal.loop;

import org.jspecify.annotations.Nullable;

/**
 * The user's threads that drive one loop while they wait, and so save a hand-over each way: a lone
 * caller, or a {@link StreamDriver}. For any thread but the owner, unless a method says otherwise.
 *
 * <p>Invariant: a guest runs no job, and passes the loop on if it leaves anything undone.
 */
final class CallerDriver {
  private static final long LONGEST_DRIVE_NANOS = 20_000_000;

  private final RoamingLoop loop;
  private final Ownership ownership;
  private final NettyEventLoop reactor;
  private final StackRoom stackRoom = new StackRoom();

  private boolean lastCouldDrive;

  /** The wait of the last visitor that found the loop held. Only a hint. */
  private volatile @Nullable Waiter turnedAway;

  CallerDriver(RoamingLoop loop, NettyEventLoop reactor) {
    this.loop = loop;
    this.ownership = loop.ownership;
    this.reactor = reactor;
  }

  /** Whether the last to bring a task could have driven the loop. A hint, for the owner. */
  boolean lastCouldDrive() {
    return lastCouldDrive;
  }

  /** The visitor that was turned away, once its wait is over and it will soon be back. For the owner. */
  @Nullable
  Thread takeAwakeVisitor() {
    Waiter last = turnedAway;
    if (last == null || !last.isSignalled()) {
      return null;
    }
    turnedAway = null;
    return last.thread;
  }

  /** Queues the task of a thread that will not drive. For any thread. */
  void execute(Runnable task) {
    if (lastCouldDrive) {
      lastCouldDrive = false;
    }
    reactor.execute(task);
  }

  /** Runs the task and drives until the waiter is signalled, or else leaves both to the owner. */
  void call(Runnable task, Waiter waiter) {
    if (!waiter.mayDrive() || (Ownership.isFree(ownership.state()) && !stackRoom.isEnough())) {
      execute(task);
    } else if (ownership.tryAcquire()) {
      long polledAt = 0;
      try (var unused = NettyThreadLocals.guard()) {
        polledAt = drive(waiter, begin(task));
      } finally {
        if (loop.isNeeded(0)) {
          loop.passToBackground();
        } else {
          loop.release(null, polledAt);
        }
      }
    } else {
      stackRoom.endTrust();
      if (!lastCouldDrive) {
        lastCouldDrive = true;
      }
      reactor.execute(task);
    }
  }

  /** As {@link Loop#visit}. */
  void visit(Waiter waiter) {
    if (!Ownership.isFree(ownership.state()) || !stackRoom.isEnough() || !ownership.tryAcquire()) {
      stackRoom.endTrust();
      endVisits();
      turnedAway = waiter;
      return;
    }
    long polledAt = 0;
    try (var unused = NettyThreadLocals.guard()) {
      long now = begin(() -> {});
      if (waiter.isSignalled() && !reactor.isShuttingDown()) {
        reactor.pollNow(); // One that never waits for I/O must still hear the others.
        reactor.runTasks(now);
      }
      polledAt = drive(waiter, now);
    } finally {
      if (loop.isNeeded(1) || !waiter.isSignalled() || reactor.isShuttingDown()) {
        loop.passToBackground();
      } else {
        loop.release(waiter.thread, polledAt);
      }
    }
  }

  /** As {@link Loop#endVisits}. */
  void endVisits() {
    turnedAway = null;
    reactor.execute(() -> {}); // An owner that is letting go will see it.
    if (Ownership.isFree(ownership.state())) {
      StackRoom.require(StackRoom.TO_START_A_THREAD);
      loop.findOwner();
    }
  }

  /** Returns the time. */
  private long begin(Runnable task) {
    ownership.adopt();
    long now = loop.now();
    loop.pollIfStale(now);
    reactor.execute(task);
    reactor.runTasks(now);
    stackRoom.renewTrust();
    return now;
  }

  /** Returns the time of the last poll. */
  private long drive(Waiter waiter, long start) {
    long now = start;
    long until = start + LONGEST_DRIVE_NANOS;
    while (!waiter.isSignalled()
        && now < until
        && loop.servesOneWait()
        && !Thread.currentThread().isInterrupted()) {
      loop.awaitWork(until);
      now = loop.now();
      reactor.runTasks(now);
    }
    return now;
  }
}
