package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Watches how much heap all the threads of this JVM take. */
final class Allocations {
  /** A length that the tests' heap could hold, so that only a check keeps it from being taken. */
  static final int LARGE = 160 << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Allocations() {}

  static <T> T assertSmall(Supplier<T> action) {
    Map<Long, Long> before = byThread();
    T result = action.get();
    long taken = byThread().entrySet().stream()
        .mapToLong(each -> Math.max(0, each.getValue() - before.getOrDefault(each.getKey(), 0L)))
        .sum();
    assertTrue(taken < LARGE / 4, () -> (taken >> 20) + " MiB were allocated: " + result);
    return result;
  }

  private static Map<Long, Long> byThread() {
    Map<Long, Long> bytes = new HashMap<>();
    for (long id : THREADS.getAllThreadIds()) {
      bytes.put(id, THREADS.getThreadAllocatedBytes(id));
    }
    return bytes;
  }
}
