package org.writablerpc.core.internal.loop;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells workers that compute from those that wait. Workers come and go on any thread, and one
 * thread at a time counts.
 */
final class CpuBoundCounter {
  private final Set<Worker> workers = ConcurrentHashMap.newKeySet();

  /** A thread, while it takes work. Shared without synchronization: a stale read miscounts once. */
  static final class Worker {
    private final Thread thread = Thread.currentThread();
    private boolean seenAtThisWork;

    void onNextWork() {
      seenAtThisWork = false;
    }
  }

  /** Never fails: on a full heap the thread goes uncounted, and may get null. */
  @Nullable
  Worker enter() {
    Worker worker = null;
    try {
      worker = new Worker();
      workers.add(worker);
    } catch (OutOfMemoryError e) {
      // Its work matters more than the count.
    }
    return worker;
  }

  void leave(@Nullable Worker worker) {
    if (worker != null) {
      workers.remove(worker);
    }
  }

  /**
   * How many want a core for the same work as at the last count.
   *
   * @param least fewer than this are reported as none, which is far cheaper to find out
   */
  @SuppressWarnings("deprecation") // Thread.threadId needs Java 19.
  int computing(int least) {
    long[] runnable = workers.stream()
        .filter(CpuBoundCounter::isStillAtIt)
        .mapToLong(worker -> worker.thread.getId())
        .toArray();
    if (runnable.length < least) {
      return 0;
    }
    // A thread that waits for a socket or a file is runnable too, but in native code.
    ThreadInfo[] details = ManagementFactory.getThreadMXBean().getThreadInfo(runnable);
    return (int) Arrays.stream(details)
        .filter(each -> each != null && !each.isInNative())
        .count();
  }

  private static boolean isStillAtIt(Worker worker) {
    boolean seen = worker.seenAtThisWork;
    worker.seenAtThisWork = true;
    return seen && worker.thread.getState() == Thread.State.RUNNABLE;
  }
}
