package org.writablerpc.core.internal.loop;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.netty.util.concurrent.Ticker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Up to one loop a core, with the threads and the watchdog that serve them. Thread-safe.
 *
 * <p>Loops and threads are made when first needed. Only the watchdog can keep the JVM alive, so
 * user code that never returns cannot do so once the group is closed. A test may give it a clock in
 * nanoseconds; null stands for the system's.
 */
public final class LoopGroup {
  private static final int MOST_LOOPS = Runtime.getRuntime().availableProcessors();

  /** Threads outlast the gap between bursts, but an idle process does not keep them. */
  private static final long IDLE_THREAD_SECONDS = 30;

  private static final AtomicBoolean WARM = new AtomicBoolean();

  private final Ticker ticker;
  private final ThreadPoolExecutor threads;
  private final Workers workers;
  private final Executor blockingTasks;
  private final Watchdog watchdog;

  @GuardedBy("this")
  private final List<RoamingLoop> loops = new ArrayList<>();

  @GuardedBy("this")
  private int next;

  private LoopGroup(
      String name,
      boolean daemon,
      int maxBlockedJobs,
      @Nullable ClassLoader contextLoader,
      @Nullable LongSupplier clock) {
    this.ticker = clock == null ? Ticker.systemTicker() : new GivenTicker(clock);
    AtomicInteger count = new AtomicInteger();
    threads = new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        IDLE_THREAD_SECONDS,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        task -> LibraryThreads.create(task, name + count.incrementAndGet(), contextLoader));
    workers = new Workers(threads, maxBlockedJobs);
    blockingTasks = newExecutor(Integer.MAX_VALUE);
    watchdog = new Watchdog(name + "watchdog", daemon);
    watchdog.start();
  }

  /** A group that keeps the JVM alive, and whose jobs see the calling thread's context loader. */
  public static LoopGroup forServer(int maxBlockedJobs, @Nullable LongSupplier clock) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return new LoopGroup("wrpc-server-", false, maxBlockedJobs, loader, clock);
  }

  /** A group of daemon threads. Its jobs have no limit, since one may be waiting for the next. */
  public static LoopGroup forClients(@Nullable LongSupplier clock) {
    ClassLoader loader = LoopGroup.class.getClassLoader();
    return new LoopGroup("wrpc-client-", true, Integer.MAX_VALUE, loader, clock);
  }

  /** The loop whose turn it is to get a new user. Not to be called after {@link #close}. */
  public synchronized Loop next() {
    if (next == loops.size()) {
      RoamingLoop loop = new RoamingLoop(ticker, threads, workers, watchdog);
      loops.add(loop);
      watchdog.watch(loop);
      if (!WARM.getAndSet(true)) {
        loop.execute(NettyChannels::warmUp); // Meanwhile the caller inspects its protocols.
      }
    }
    Loop loop = loops.get(next);
    next = (next + 1) % MOST_LOOPS;
    return loop;
  }

  public int busyWorkers() {
    return workers.busy();
  }

  public int queuedJobs() {
    return workers.queued();
  }

  /** The loops made so far. */
  public synchronized List<Loop> loops() {
    return List.copyOf(loops);
  }

  /** Runs something that may block and must not wait behind jobs, such as a name lookup. */
  public void runBlocking(Runnable task) {
    blockingTasks.execute(task);
  }

  /** An executor on the group's threads that runs this much at once, apart from all other work. */
  public Executor newExecutor(int limit) {
    Workers own = new Workers(threads, limit);
    FairQueue.Line<Runnable> line = new FairQueue.Line<>();
    return work -> own.submit(line, work);
  }

  /** Closes every loop and its channels. Each thread ends as soon as it has nothing to do. */
  public synchronized CompletableFuture<@Nullable Void> close() {
    // The pool is never shut down: a task or job that races with closing must still get a thread.
    threads.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
    CompletableFuture<?>[] closed =
        loops.stream().map(RoamingLoop::close).toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(closed).thenRun(watchdog::stop);
  }

  private record GivenTicker(LongSupplier clock) implements Ticker {
    @Override
    public long initialNanoTime() {
      return 0;
    }

    @Override
    public long nanoTime() {
      return clock.getAsLong();
    }

    @Override
    public void sleep(long delay, TimeUnit unit) {
      throw new UnsupportedOperationException("Nothing sleeps on the clock of a loop");
    }
  }
}
