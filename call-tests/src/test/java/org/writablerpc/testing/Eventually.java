package org.writablerpc.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what must happen. The limit only turns a hang into a failure. */
public final class Eventually {
  private static final long LIMIT_SECONDS = 30;

  private Eventually() {}

  public static void eventually(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < end, "Never happened: " + what);
      LockSupport.parkNanos(1_000_000);
    }
  }

  public static void await(CountDownLatch latch) {
    try {
      assertTrue(latch.await(LIMIT_SECONDS, TimeUnit.SECONDS), "A latch never opened");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
