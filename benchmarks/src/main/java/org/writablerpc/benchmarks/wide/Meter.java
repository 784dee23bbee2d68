package org.writablerpc.benchmarks.wide;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.writablerpc.benchmarks.rpc.ThreadTotal;
import org.writablerpc.benchmarks.wide.Row.Call;

/** Measures one row at one size, on a rig of its own. */
enum Meter {
  FULL(30, 200, 3),
  SHORT(0, 0, 1);

  /** Of one call: the median time, and the mean of what all threads allocate. */
  record Cost(double nanos, double bytes) {
    static final Cost FAILED = new Cost(Double.NaN, Double.NaN);
  }

  private static final int SLICE_MILLIS = 100;
  private static final int QUIET_MILLIS_PER_SLICE = 5;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final int mostWarmUpSlices;
  private final int leastMillis;
  private final int leastCalls;

  Meter(int mostWarmUpSlices, int leastMillis, int leastCalls) {
    this.mostWarmUpSlices = mostWarmUpSlices;
    this.leastMillis = leastMillis;
    this.leastCalls = leastCalls;
  }

  /** Prints the cause of a failure, so that the other rows can still run. */
  Cost measure(Row row, int size) {
    try (Rig rig = new Rig()) {
      Call call = row.setup().prepare(rig, size);
      Future<Cost> task = rig.callers.submit(() -> {
        warmUp(call);
        return repeat(call, leastMillis, leastCalls);
      });
      return task.get();
    } catch (Exception e) {
      System.err.printf("%s failed at size %d: %s%n", row.name(), size, e);
      return Cost.FAILED;
    }
  }

  private void warmUp(Call call) throws Exception {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(SLICE_MILLIS) * mostWarmUpSlices;
    for (int quiet = 0; quiet < 2 && System.nanoTime() - end < 0; ) {
      long before = compilationMillis();
      if (repeat(call, SLICE_MILLIS, 1).nanos() > SLICE_MILLIS * 1e6) {
        // So long a call has had its loops compiled while it ran.
        return;
      }
      quiet = compilationMillis() - before < QUIET_MILLIS_PER_SLICE ? quiet + 1 : 0;
    }
  }

  private static long compilationMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }

  private static Cost repeat(Call call, int millis, int calls) throws Exception {
    LongStream.Builder times = LongStream.builder();
    ThreadTotal otherThreads = ThreadTotal.allocatedBytes();
    long bytes = -otherThreads.read();
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    for (int made = 0; made < calls || System.nanoTime() - end < 0; made++) {
      bytes -= THREADS.getCurrentThreadAllocatedBytes();
      long start = System.nanoTime();
      Object reply = call.action().call();
      long nanos = System.nanoTime() - start;
      bytes += THREADS.getCurrentThreadAllocatedBytes();
      times.add(nanos);
      if (!call.isRight().test(reply)) {
        throw new IllegalStateException("The reply is not the expected one");
      }
    }
    bytes += otherThreads.read();
    long[] sorted = times.build().sorted().toArray();
    return new Cost((double) sorted[sorted.length / 2], (double) bytes / sorted.length);
  }
}
