package org.writablerpc.client.internal.call;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.AdaptiveSpin;
import org.writablerpc.core.internal.loop.LoopThread;

/**
 * A future that depends on a reply, as do the stages derived from it. A thread waits for it as for
 * a blocking call: it first gives up any loop that it has set aside, and stays awake briefly.
 */
class ReplyFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  /** A shorter wait is a poll, which must not lose a time slice by yielding. */
  private static final long SHORTEST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final AdaptiveSpin spin;

  ReplyFuture(AdaptiveSpin spin) {
    this.spin = spin;
  }

  @Override
  public final <U> CompletableFuture<U> newIncompleteFuture() {
    return new ReplyFuture<>(spin);
  }

  @Override
  public final T join() {
    beforeWaiting();
    return super.join();
  }

  @Override
  public final T get() throws InterruptedException, ExecutionException {
    beforeWaiting();
    return super.get();
  }

  @Override
  public final T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long nanos = unit.toNanos(timeout);
    if (nanos >= SHORTEST_WAIT_NANOS && !isDone()) {
      long start = System.nanoTime();
      beforeWaiting();
      nanos -= System.nanoTime() - start;
    }
    return super.get(nanos, TimeUnit.NANOSECONDS);
  }

  private void beforeWaiting() {
    if (!isDone()) {
      LoopThread.giveUpLoop();
      spin.yieldUntil(this::isDone);
    }
  }
}
