package org.writablerpc.core.internal.stream;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.StreamDriver;
import org.writablerpc.core.internal.loop.Waiter;

/**
 * Has a {@link Stream} push its items, on a thread that waits whenever there is no room. Its
 * iterator would not do: that buffers the whole of a {@code flatMap}.
 *
 * <p>A stopped pump unwinds at its next item. One whose source has none to give is interrupted, and
 * at last has its stream closed under it; both wait a while, since either can harm a source that is
 * merely slow.
 */
final class StreamPump {
  private static final long PATIENCE_MILLIS = 1000;

  private final Stream<?> source;
  private final OutboundStream outflow;
  private final StreamOwner conduit;
  private final Consumer<@Nullable Throwable> onEnd;
  private final StreamDriver visitor;
  private final CountDownLatch unwound = new CountDownLatch(1);
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Guarded by this. Set only while the thread is inside the source. */
  private @Nullable Thread thread;

  StreamPump(
      Stream<?> source,
      OutboundStream outflow,
      StreamOwner conduit,
      Consumer<@Nullable Throwable> onEnd) {
    this.source = source;
    this.outflow = outflow;
    this.conduit = conduit;
    this.onEnd = onEnd;
    visitor = new StreamDriver(conduit.loop());
  }

  void start() {
    outflow.onStop(() -> conduit.spawn(this::insist));
    conduit.spawn(this::run);
  }

  private void run() {
    Throwable thrown = null;
    try {
      setThread(Thread.currentThread());
      awaitRoom();
      source.sequential().forEachOrdered(this::push);
    } catch (Throwable t) {
      thrown = t;
    }
    setThread(null);
    visitor.leave();
    Thread.interrupted();
    unwound.countDown();
    try {
      close();
    } catch (Throwable t) {
      thrown = thrown == null ? t : thrown;
    }
    onEnd.accept(thrown);
  }

  private void push(@Nullable Object item) {
    if (outflow.fault() != null || !outflow.add(item)) {
      throw stopped();
    }
    if (!outflow.hadRoom()) {
      awaitRoom();
    }
  }

  private void awaitRoom() {
    Waiter waiter = visitor.newWaiter();
    if (!outflow.mayGoOnElse(waiter::signal)) {
      visitor.await(waiter);
      waiter.awaitUninterruptibly();
    }
    if (outflow.isStopped()) {
      throw stopped();
    }
  }

  private static CancellationException stopped() {
    return new CancellationException("The stream has been stopped");
  }

  private void insist() {
    try {
      if (!unwound.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        interrupt();
      }
      if (!unwound.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void setThread(@Nullable Thread thread) {
    this.thread = thread;
  }

  private synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }

  private void close() {
    if (closed.compareAndSet(false, true)) {
      source.close();
    }
  }
}
