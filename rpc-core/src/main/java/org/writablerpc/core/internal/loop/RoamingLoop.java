package org.writablerpc.core.internal.loop;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.concurrent.Ticker;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A loop that is driven by whichever thread suits: a background thread, its successor when that
 * one is stuck in user code, or one of its {@link CallerDriver}.
 *
 * <p>Invariant: the loop is left without an owner only while it has no job, and no task or wait for
 * I/O but a visitor's. The watchdog ends even that within milliseconds, and soonest after a visitor.
 */
final class RoamingLoop implements Loop {
  private static final Logger log = LoggerFactory.getLogger(RoamingLoop.class);

  /** A loop that yields goes behind this many waiting callers, and one that is woken goes first. */
  private static final int CROWD = 6 * Runtime.getRuntime().availableProcessors();

  /** After this long without a poll, a new owner looks for a close before it writes. */
  private static final long STALE_NANOS = 200_000;

  /** A loop that others have needed is kept from visitors for this long. */
  private static final long CLOSED_TO_VISITORS_NANOS = 5_000_000;

  private static final long RETRY_NANOS = 10_000_000;
  private static final int LONE_WAITS_BEFORE_RESIGNING = 8;

  final Ownership ownership = new Ownership();
  private final Ticker ticker;
  private final Executor threads;
  private final Watchdog watchdog;
  private final NettyEventLoop reactor;
  private final JobRunner jobs;
  private final CallerDriver guests;
  private final IoBuffers buffers = new IoBuffers();
  private final AdaptiveSpin spin = new AdaptiveSpin();
  private final BooleanSupplier foundWork;
  private final Runnable driveInBackground = this::driveInBackground;

  // The owner's.
  private int waits;
  private boolean waitEnded;
  private int loneWaits;
  private long polledAt;
  private long inBackgroundSince;

  RoamingLoop(Ticker ticker, Executor threads, Workers workers, Watchdog watchdog) {
    this.ticker = ticker;
    this.threads = threads;
    this.watchdog = watchdog;
    this.reactor = new NettyEventLoop(ownership, ticker, this::findOwner);
    this.jobs = new JobRunner(this, workers, watchdog);
    this.guests = new CallerDriver(this, reactor);
    this.foundWork = () -> reactor.pollNow() || reactor.hasWork();
  }

  @Override
  public void execute(Runnable task) {
    guests.execute(task);
  }

  @Override
  public boolean executeAndAwait(Runnable task, Waiter waiter) {
    LoopThread.giveUpLoop();
    guests.call(task, waiter);
    return waiter.await();
  }

  @Override
  public void visit(Waiter waiter) {
    guests.visit(waiter);
  }

  @Override
  public void endVisits() {
    guests.endVisits();
  }

  /** Whether the loop has nothing to do but for one waiter, and so no user code to run. */
  boolean servesOneWait() {
    return waits <= 1 && jobs.isEmpty() && !reactor.isShuttingDown();
  }

  /** A visitor's stream is one wait, or none on a server. */
  boolean isNeeded(int waitsOfVisitor) {
    return reactor.hasWork()
        || !jobs.isEmpty()
        || (!reactor.isTerminated() && (waits > waitsOfVisitor || reactor.isShuttingDown()));
  }

  void pollIfStale(long now) {
    if (now - polledAt > STALE_NANOS && !reactor.isShuttingDown()) {
      reactor.pollNow();
    }
  }

  private void driveInBackground() {
    ownership.adopt();
    try {
      jobs.changedThread();
      inBackgroundSince = now();
      pollIfStale(inBackgroundSince);
      boolean owner = true;
      while (owner) {
        owner = turn();
      }
    } catch (Throwable t) {
      // Only the likes of an OutOfMemoryError get here. The watchdog finds the loop a new thread.
      if (isOwner()) {
        ownership.release();
        watchdog.onRelease();
      }
      log.error("An event loop failed in mid-turn and will carry on", t);
    }
  }

  /** Returns false once this thread no longer has the loop. */
  private boolean turn() {
    if (waitEnded && guests.lastCouldDrive() && jobs.isEmpty()) {
      YieldGuard.yieldIfAllowed(); // Callers that have their replies can then share the next write.
    }
    waitEnded = false;
    long now = now();
    reactor.runTasks(now);
    if (reactor.isShuttingDown()) {
      finish();
      return false;
    }
    if (!jobs.isEmpty()) {
      if (!jobs.runBatch(now)) {
        return false;
      }
      now = now();
      reactor.runTasks(now);
      if (reactor.isShuttingDown()) {
        return true;
      }
    }
    if (resigns(now)) {
      return false;
    }
    // A stray interrupt, meant for user code that has returned, would keep the poll from blocking.
    Thread.interrupted();
    awaitWork(Long.MAX_VALUE);
    return true;
  }

  /** Leaves the loop to a lone caller, or to a visitor that is awake and so will soon be back. */
  private boolean resigns(long now) {
    Thread visitor = guests.takeAwakeVisitor();
    boolean resigns = visitor != null
        ? now - inBackgroundSince >= CLOSED_TO_VISITORS_NANOS && !isNeeded(1)
        : loneWaits >= LONE_WAITS_BEFORE_RESIGNING && guests.lastCouldDrive() && !isNeeded(0);
    if (resigns) {
      release(visitor, now);
    }
    return resigns;
  }

  /** Polls, and unless there is work already waits for some: briefly awake, then asleep. */
  void awaitWork(long until) {
    if (!jobs.isEmpty() || reactor.hasWork()) {
      reactor.pollNow();
      return;
    }
    boolean crowded = waits >= CROWD && guests.lastCouldDrive();
    if (crowded || !spin.poll(foundWork)) {
      reactor.poll(until);
    }
  }

  private void finish() {
    if (!reactor.isTerminated()) {
      try {
        buffers.close();
      } finally {
        reactor.destroy();
      }
    }
    while (reactor.hasWork()) {
      reactor.runTasks(0);
    }
    jobs.sendAllToWorkers();
    release(null, polledAt);
  }

  /** Leaves the loop without an owner; until the visitor is back, if there is one. */
  void release(@Nullable Thread visitor, long polledAt) {
    this.polledAt = polledAt;
    if (visitor != null) {
      ownership.releaseUntilBack(visitor);
    } else {
      ownership.release();
    }
    watchdog.onRelease();
    if (reactor.hasQueuedTasks()) {
      findOwner();
    }
  }

  /** For any thread. */
  void postHeldResults() {
    jobs.postHeld();
  }

  /** Gives the loop to a background thread if it has no owner. For any thread. */
  void findOwner() {
    if (ownership.tryAcquire()) {
      passToBackground();
    }
  }

  /** Gives the loop to a background thread if it is still as the ticket says. For any thread. */
  void reassign(long ticket) {
    if (ownership.tryTake(ticket)) {
      passToBackground();
    }
  }

  void passToBackground() {
    loneWaits = 0;
    ownership.disown();
    try {
      threads.execute(driveInBackground);
    } catch (OutOfMemoryError | StackOverflowError noThread) {
      // The watchdog finds the loop free and tries again.
      ownership.release();
      watchdog.onRelease();
    }
  }

  @Override
  public void beginWait() {
    loneWaits = ++waits == 1 ? Math.min(loneWaits + 1, LONE_WAITS_BEFORE_RESIGNING) : 0;
  }

  @Override
  public void endWait() {
    waits--;
    waitEnded = true;
  }

  @Override
  public Future<?> schedule(Runnable task, long delayNanos) {
    assert isOwner();
    for (long since = FullHeap.begin(); ; ) {
      try {
        return reactor.schedule(() -> runTimer(task), delayNanos, TimeUnit.NANOSECONDS);
      } catch (OutOfMemoryError e) {
        FullHeap.pause(e, since);
      }
    }
  }

  /** Netty would put the failure in a future that nobody reads, and deadlines would just stop. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void runTimer(Runnable task) {
    try {
      task.run();
    } catch (OutOfMemoryError e) {
      schedule(task, RETRY_NANOS);
    } catch (RuntimeException | Error e) {
      log.error("A timer failed", e);
    }
  }

  @Override
  public void afterBatch(Runnable task) {
    assert isOwner();
    reactor.afterBatch(task);
  }

  @Override
  public void submit(Job job) {
    assert isOwner();
    jobs.add(job);
  }

  @Override
  public long now() {
    return ticker.nanoTime();
  }

  @Override
  public boolean isOwner() {
    return ownership.isOwner(Thread.currentThread());
  }

  @Override
  public IoBuffers buffers() {
    return buffers;
  }

  @Override
  public ChannelFuture register(Channel channel) {
    return reactor.register(channel);
  }

  /** Closes the channels and the selector. For any thread. */
  CompletableFuture<@Nullable Void> close() {
    CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();
    try (var unused = NettyThreadLocals.guard()) {
      reactor.shutdownGracefully().addListener(done -> closed.complete(null));
    }
    return closed;
  }
}
