package org.writablerpc.client;

import static org.writablerpc.testing.Eventually.eventually;

import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.writablerpc.core.ProtocolInfo;

/** A protocol of streams. A test gives the handlers their bodies. */
@ProtocolInfo(protocolName = "Pipes")
interface Pipes {
  Stream<Object> get() throws IOException;

  Object put(Stream<Object> items);

  Stream<Object> pipe(Stream<Object> items);

  long ping();

  /** The same protocol, as one that prefers publishers would declare it. */
  @ProtocolInfo(protocolName = "Pipes")
  interface Reactive {
    Flow.Publisher<Object> get();

    CompletableFuture<Object> put(Flow.Publisher<Object> items);

    Flow.Publisher<Object> pipe(Flow.Publisher<Object> items);
  }

  /** Counts the items that a source has made, and notes its closing. */
  final class Source {
    final AtomicLong made = new AtomicLong();
    final CountDownLatch closed = new CountDownLatch(1);
    volatile Thread thread;

    Stream<Object> of(Stream<?> items) {
      return items
          .<Object>map(item -> {
            thread = Thread.currentThread();
            made.incrementAndGet();
            return item;
          })
          .onClose(closed::countDown);
    }

    Stream<Object> endless(int itemBytes) {
      return of(Stream.generate(() -> new byte[itemBytes]));
    }

    /** Waits until the source is held back, and returns how many items it has made. */
    long awaitHeld() {
      AtomicLong before = new AtomicLong(-1);
      AtomicInteger stillFor = new AtomicInteger();
      eventually("the source is held back", () -> {
        boolean still = before.getAndSet(made.get()) == made.get()
            && thread != null
            && thread.getState() == Thread.State.WAITING;
        return stillFor.updateAndGet(looks -> still ? looks + 1 : 0) > 20;
      });
      return made.get();
    }
  }

  final class Handlers implements Pipes {
    interface Getter {
      Stream<Object> get() throws IOException;
    }

    volatile Getter get;
    volatile Function<Stream<Object>, Object> put = Stream::count;
    volatile Function<Stream<Object>, Stream<Object>> pipe = items -> items;

    @Override
    public Stream<Object> get() throws IOException {
      return get.get();
    }

    @Override
    public Object put(Stream<Object> items) {
      return put.apply(items);
    }

    @Override
    public Stream<Object> pipe(Stream<Object> items) {
      return pipe.apply(items);
    }

    @Override
    public long ping() {
      return 1;
    }
  }

  /** Items, and then a failure. */
  static Stream<Object> failingAfter(int count, RuntimeException failure) {
    return IntStream.rangeClosed(0, count).mapToObj(i -> {
      if (i == count) {
        throw failure;
      }
      return i;
    });
  }

  /** The items of a queue, with a wait for more that only an interrupt ends. */
  static Stream<Object> tail(BlockingQueue<Object> queue) {
    return Stream.generate(() -> {
      try {
        return queue.take();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    });
  }
}
