package org.writablerpc.testing;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.loop.LoopGroup;

/** A clock that stands still until a test moves it. */
public final class MovableClock implements LongSupplier {
  private static final int SETTLING_TURNS = 6;

  private final AtomicLong now = new AtomicLong(TimeUnit.HOURS.toNanos(1));
  private final List<LoopGroup> groups = new CopyOnWriteArrayList<>();

  /** Makes the group's loops notice each move. */
  public void drive(LoopGroup group) {
    groups.add(group);
  }

  /** Moves the clock, and returns when the timers that came due have run. */
  public void advance(Duration time) {
    now.addAndGet(time.toNanos());
    settle();
  }

  /** Moves a second at a time until the condition holds, and returns how long that took. */
  public Duration advanceUntil(BooleanSupplier condition, Duration limit) {
    Duration passed = Duration.ZERO;
    while (!condition.getAsBoolean() && passed.compareTo(limit) < 0) {
      advance(Duration.ofSeconds(1));
      passed = passed.plusSeconds(1);
    }
    return passed;
  }

  /** Gives each loop several turns, in order: enough for a frame to go out and its answer back. */
  public void settle() {
    for (int turn = 0; turn < SETTLING_TURNS; turn++) {
      for (LoopGroup group : groups) {
        for (Loop loop : group.loops()) {
          CountDownLatch done = new CountDownLatch(1);
          loop.execute(() -> loop.afterBatch(() -> loop.execute(done::countDown)));
          Eventually.await(done);
        }
      }
    }
  }

  @Override
  public long getAsLong() {
    return now.get();
  }
}
