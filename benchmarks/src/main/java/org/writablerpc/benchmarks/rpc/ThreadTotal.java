package org.writablerpc.benchmarks.rpc;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * A counter summed over the Java threads of this JVM, but for the one that asks. A thread that has
 * ended counts with its last reading. The process's own CPU time would be too coarse: it moves in
 * steps of 10 ms.
 */
public final class ThreadTotal {
  private final BiFunction<ThreadMXBean, Long, Long> counter;
  private final Map<Long, Long> readings = new HashMap<>();

  private ThreadTotal(BiFunction<ThreadMXBean, Long, Long> counter) {
    this.counter = counter;
  }

  static ThreadTotal cpuNanos() {
    return new ThreadTotal(ThreadMXBean::getThreadCpuTime);
  }

  public static ThreadTotal allocatedBytes() {
    return new ThreadTotal(ThreadMXBean::getThreadAllocatedBytes);
  }

  public long read() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (long id : threads.getAllThreadIds()) {
      if (id != Thread.currentThread().getId()) {
        readings.merge(id, Math.max(0, counter.apply(threads, id)), Math::max);
      }
    }
    return readings.values().stream().mapToLong(Long::longValue).sum();
  }
}
