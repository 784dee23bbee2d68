package org.writablerpc.core.internal.loop;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.core.internal.loop.LoopFixture.LIMIT_SECONDS;

import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.writablerpc.core.internal.loop.LoopFixture.TestJob;

/** How often the watchdog takes a core. A slow machine only makes that rarer. */
class WatchdogTest {
  private static final int TICKS_WATCHED = 400;

  private final Set<Thread> earlier = new HashSet<>(Thread.getAllStackTraces().keySet());
  private final LoopGroup group = LoopGroup.forClients(null);
  private final Loop loop = group.next();
  private final Thread watchdog = Thread.getAllStackTraces().keySet().stream()
      .filter(thread -> !earlier.contains(thread) && thread.getName().endsWith("watchdog"))
      .findAny()
      .orElseThrow();

  @AfterEach
  void closeGroup() throws Exception {
    group.close().get(LIMIT_SECONDS, TimeUnit.SECONDS);
  }

  @Test
  void sleepsOnceTheLoopIsLeftAlone() {
    runJob();
    runTask();

    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
    while (watchdog.getState() != Thread.State.WAITING) {
      assertTrue(System.nanoTime() < end, "It never slept");
      LockSupport.parkNanos(Watchdog.TICK_NANOS);
    }
  }

  @Test
  void skipsTicksWhileNoJobRuns() {
    double looks = looksPerTick(this::runTask);

    assertTrue(looks < 0.7, looks + " looks a tick");
  }

  @Test
  void isNotWokenForEachJob() {
    double looks = looksPerTick(this::runJob);

    assertTrue(looks < 1.5, looks + " looks a tick");
  }

  private double looksPerTick(Runnable step) {
    long start = System.nanoTime();
    long before = rests();
    while (System.nanoTime() - start < TICKS_WATCHED * Watchdog.TICK_NANOS) {
      step.run();
    }
    return (double) (rests() - before) * Watchdog.TICK_NANOS / (System.nanoTime() - start);
  }

  @SuppressWarnings("deprecation") // Thread.threadId needs Java 19.
  private long rests() {
    return ManagementFactory.getThreadMXBean().getThreadInfo(watchdog.getId()).getWaitedCount();
  }

  private void runTask() {
    Waiter waiter = new Waiter(new AdaptiveSpin());
    Runnable call = () -> {
      loop.beginWait();
      loop.endWait();
      waiter.signal();
    };
    assertTrue(loop.executeAndAwait(call, waiter));
  }

  private void runJob() {
    Waiter waiter = new Waiter(new AdaptiveSpin());
    loop.execute(() -> loop.submit(new TestJob(() -> waiter::signal)));
    assertTrue(waiter.await());
  }
}
