package org.writablerpc.core.internal.loop;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** What the loop's tests share. */
final class LoopFixture {
  /** Only turns a hang into a failure. */
  static final long LIMIT_SECONDS = 20;

  private LoopFixture() {}

  /** A job whose body returns the loop's next task, or null. */
  record TestJob(BlockingHistory history, JobSource source, Supplier<Runnable> body)
      implements Job {
    /** One of a kind that has never run, so the loop tries it on its own thread. */
    TestJob(Supplier<Runnable> body) {
      this(new BlockingHistory(), new JobSource(), body);
    }

    @Override
    public Runnable work(long now) {
      return body.get();
    }
  }

  static void await(CountDownLatch latch) {
    try {
      assertTrue(latch.await(LIMIT_SECONDS, TimeUnit.SECONDS), () -> "Never opened: " + latch);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
