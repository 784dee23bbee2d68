package org.writablerpc.core.internal.loop;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs work that may block, a limited amount at once, with lines taking turns.
 *
 * <p>Invariant: while some queued work may start, a thread is on its way to it. Only a few are on
 * their way at once, and each calls the next before it starts, so a burst of quick work is done by
 * a few threads and a burst of blocking work gets a thread each.
 *
 * <p>A line with nothing running may start work in a small reserve above the limit. Otherwise one
 * line that blocks every worker would shut out all the others.
 *
 * <p>The limit suits work that waits. If as many threads computed, each would take so long that all
 * were late, and the loops would starve. So while many are busy a supervisor counts those that
 * compute, and holds new work back until they are a few a core.
 */
final class Workers {
  private static final Logger log = LoggerFactory.getLogger(Workers.class);

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** More waking threads than cores could not run at once, and might find no work left. */
  private static final int MOST_ON_THEIR_WAY = CORES;

  /** Holding back begins when this many compute, and then keeps them at half of it. */
  private static final int CROWD = 8 * CORES;

  /**
   * Work that is still computing after this long is not brief, and a count is too dear to make more
   * often.
   */
  private static final long COUNT_GAP_NANOS = 5_000_000;

  /** After this many counts with nothing started, some work starts however crowded the cores are. */
  private static final int MOST_COUNTS_WITHOUT_START = 50;

  private final Executor threads;
  private final int limit;
  private final long reserve;
  private final CpuBoundCounter cpuBound = new CpuBoundCounter();
  private final Runnable serve = this::serve;
  private final Runnable supervise = this::supervise;

  @GuardedBy("this")
  private final FairQueue<Runnable> queue = new FairQueue<>();

  @GuardedBy("this")
  private int queued;

  @GuardedBy("this")
  private int busy;

  @GuardedBy("this")
  private int onTheirWay;

  @GuardedBy("this")
  private boolean supervised;

  @GuardedBy("this")
  private int countsWithoutStart;

  /** The limit, or less while work is held back. */
  @GuardedBy("this")
  private int allowed;

  Workers(Executor threads, int limit) {
    this.threads = threads;
    this.limit = limit;
    this.allowed = limit;
    this.reserve = limit / 16;
  }

  void submit(FairQueue.Line<Runnable> line, Runnable work) {
    boolean call;
    synchronized (this) {
      queue.add(line, work);
      queued++;
      call = needsThread();
    }
    callThreadIf(call);
  }

  /** Counts the calling thread as a busy worker, if there is room for one. */
  synchronized boolean tryEnter() {
    if (busy >= limit + reserve) {
      return false;
    }
    busy++;
    return true;
  }

  synchronized int busy() {
    return busy;
  }

  synchronized int queued() {
    return queued;
  }

  void leave() {
    boolean call;
    synchronized (this) {
      busy--;
      call = needsThread();
    }
    callThreadIf(call);
  }

  private void serve() {
    if (isBackedUp()) {
      // If the work is brief, the busy threads do it with no more help.
      YieldGuard.yieldIfAllowed();
    }
    CpuBoundCounter.Worker worker = cpuBound.enter();
    try {
      serveAs(worker);
    } finally {
      cpuBound.leave(worker);
    }
  }

  private synchronized boolean isBackedUp() {
    return busy >= CORES && queued > CROWD / 2;
  }

  private void serveAs(CpuBoundCounter.@Nullable Worker worker) {
    FairQueue.Line<Runnable> line = null;
    while (true) {
      Runnable work;
      boolean call;
      boolean crowded;
      synchronized (this) {
        if (line == null) {
          onTheirWay--;
        } else {
          line.running--;
          busy--;
        }
        line = startable();
        if (line == null) {
          return;
        }
        work = queue.take(line);
        queued--;
        line.running++;
        busy++;
        call = needsThread();
        countsWithoutStart = 0;
        crowded = busy >= CROWD && !supervised;
        supervised |= crowded;
      }
      callThreadIf(call);
      if (crowded && !tryStart(supervise)) {
        stopSupervising();
      }
      if (worker != null) {
        worker.onNextWork();
      }
      try {
        work.run();
      } catch (Throwable t) {
        report(t);
      }
      LoopThread.tidy();
    }
  }

  /** A thread that died here would count as busy for ever. */
  private static void report(Throwable failure) {
    try {
      log.warn("A background task failed", failure);
    } catch (Throwable unreportable) {
      // The heap is full, or was when one of the logger's classes was first needed.
    }
  }

  private void supervise() {
    try {
      boolean holding = false;
      do {
        LockSupport.parkNanos(COUNT_GAP_NANOS);
        int least = holding ? CORES : CROWD;
        int computing = cpuBound.computing(least);
        boolean call;
        synchronized (this) {
          countsWithoutStart++;
          allowed =
              (int) Math.min(limit, computing < least ? 2L * allowed : allowedBeside(computing));
          holding = isHoldingBack();
          call = needsThread();
        }
        callThreadIf(call);
      } while (holding || startedLately());
    } finally {
      stopSupervising();
    }
  }

  synchronized boolean isHoldingBack() {
    return allowed < limit;
  }

  @GuardedBy("this")
  private int allowedBeside(int computing) {
    return countsWithoutStart > MOST_COUNTS_WITHOUT_START
        ? busy + CORES
        : Math.max(busy - computing, 0) + CROWD / 2;
  }

  /** It takes two counts to see that work computes. */
  private synchronized boolean startedLately() {
    return busy >= CROWD && countsWithoutStart <= 2;
  }

  private void stopSupervising() {
    boolean call;
    synchronized (this) {
      supervised = false;
      allowed = limit;
      call = needsThread();
    }
    callThreadIf(call);
  }

  @GuardedBy("this")
  private FairQueue.@Nullable Line<Runnable> startable() {
    if (busy < allowed) {
      return queue.next();
    }
    return busy < allowed + reserve ? queue.nextIdle() : null;
  }

  @GuardedBy("this")
  private boolean needsThread() {
    if (onTheirWay >= Math.min(queued, MOST_ON_THEIR_WAY) || startable() == null) {
      return false;
    }
    onTheirWay++;
    return true;
  }

  private void callThreadIf(boolean needed) {
    if (needed && !tryStart(serve)) {
      // The work stays queued for a thread that finishes, or for the next submission to try again.
      synchronized (this) {
        onTheirWay--;
      }
    }
  }

  private boolean tryStart(Runnable task) {
    try {
      threads.execute(task);
      return true;
    } catch (OutOfMemoryError noThread) {
      return false;
    }
  }
}
