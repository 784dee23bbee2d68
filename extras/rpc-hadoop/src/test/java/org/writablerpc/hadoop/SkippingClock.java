package org.writablerpc.hadoop;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.loop.LoopGroup;

/** A clock that runs as the system's does, and that a test can move ahead. */
final class SkippingClock implements LongSupplier {
  private static final Duration STEP = Duration.ofMillis(5);

  private final long start = System.nanoTime();
  private final AtomicLong skipped = new AtomicLong();

  /** Moves ahead in small steps, and runs the timers that come due in each. */
  void skip(Duration time, LoopGroup loops) {
    for (long step = 0; step < time.dividedBy(STEP); step++) {
      skipped.addAndGet(STEP.toNanos());
      for (Loop loop : loops.loops()) {
        CompletableFuture<Void> turned = new CompletableFuture<>();
        loop.execute(() -> {
          var unused = loop.schedule(() -> turned.complete(null), 0);
        });
        turned.join();
      }
    }
  }

  @Override
  public long getAsLong() {
    return System.nanoTime() - start + skipped.get();
  }
}
