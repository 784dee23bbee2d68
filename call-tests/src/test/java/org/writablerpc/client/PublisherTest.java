package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

class PublisherTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private final Pipes.Handlers handlers = new Pipes.Handlers();
  private final Pipes.Source source = new Pipes.Source();

  /** Emits numbers on the thread that asks for them. */
  private static final class Counter implements Flow.Publisher<Object> {
    final AtomicLong made = new AtomicLong();
    final CountDownLatch cancelled = new CountDownLatch(1);
    private final long count;
    private final Exception failure;

    Counter(long count, Exception failure) {
      this.count = count;
      this.failure = failure;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super Object> subscriber) {
      AtomicLong demand = new AtomicLong();
      subscriber.onSubscribe(new Flow.Subscription() {
        @Override
        public void request(long more) {
          if (demand.getAndAdd(more) > 0) {
            return;
          }
          do {
            if (made.get() < count) {
              subscriber.onNext(made.getAndIncrement());
            } else if (failure == null) {
              subscriber.onComplete();
            } else {
              subscriber.onError(failure);
            }
          } while (demand.decrementAndGet() > 0);
        }

        @Override
        public void cancel() {
          cancelled.countDown();
        }
      });
    }
  }

  private static final class Collector implements Flow.Subscriber<Object> {
    final Queue<Object> items = new LinkedBlockingQueue<>();
    final CompletableFuture<Object> count = new CompletableFuture<>();
    private final long demand;
    volatile Flow.Subscription subscription;

    Collector(Flow.Publisher<Object> publisher, long demand) {
      this.demand = demand;
      publisher.subscribe(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      this.subscription = subscription;
      subscription.request(demand);
    }

    @Override
    public void onNext(Object item) {
      items.add(item);
    }

    @Override
    public void onError(Throwable failure) {
      count.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      count.complete(items.size());
    }
  }

  private RpcClient serveReactively(Flow.Publisher<Object> result) {
    Pipes.Reactive handler = new Pipes.Reactive() {
      @Override
      public Flow.Publisher<Object> get() {
        return result;
      }

      @Override
      public CompletableFuture<Object> put(Flow.Publisher<Object> items) {
        return new Collector(items, Long.MAX_VALUE).count;
      }

      @Override
      public Flow.Publisher<Object> pipe(Flow.Publisher<Object> items) {
        return items;
      }
    };
    return rig.client(
        rig.start(RpcServer.builder().maxStreamThreads(1).register(Pipes.Reactive.class, handler)));
  }

  private Pipes.Reactive callReactively() {
    RpcServer server = rig.start(RpcServer.builder().register(Pipes.class, handlers));
    return rig.client(server).proxy(Pipes.Reactive.class);
  }

  @Test
  void publishersFlowBothWays() throws Exception {
    Pipes.Reactive pipes = serveReactively(null).proxy(Pipes.Reactive.class);
    Collector echoed = new Collector(pipes.pipe(new Counter(50_000, null)), Long.MAX_VALUE);
    assertEquals(50_000, echoed.count.get());
    assertEquals(LongStream.range(0, 50_000).boxed().toList(), List.copyOf(echoed.items));
    assertEquals(777, pipes.put(new Counter(777, null)).get());
    assertEquals(0, pipes.put(new Counter(0, null)).get());
  }

  @Test
  void eachSideChoosesItsForm() throws Exception {
    Pipes blocking = serveReactively(new Counter(3, null)).proxy(Pipes.class);
    assertEquals(List.of(0L, 1L, 2L), blocking.get().toList());
    assertEquals(2, blocking.put(Stream.of("a", "b")));
    assertEquals(5L, callReactively().put(new Counter(5, null)).get());
  }

  @Test
  void asynchronousPublisherIsServed() throws Exception {
    Pipes.Reactive pipes = serveReactively(null).proxy(Pipes.Reactive.class);
    CompletableFuture<Object> count;
    try (SubmissionPublisher<Object> publisher = new SubmissionPublisher<>()) {
      count = pipes.put(publisher);
      eventually("the call subscribes", publisher::hasSubscribers);
      IntStream.range(0, 20_000).forEach(publisher::submit);
    }
    assertEquals(20_000, count.get());
  }

  @Test
  void pausedPublishersHoldNoThreadAndAreCancelled() {
    Counter endless = new Counter(Long.MAX_VALUE, null);
    Pipes.Reactive pipes = serveReactively(endless).proxy(Pipes.Reactive.class);
    List<Collector> readers = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Collector reader = new Collector(pipes.get(), 1);
      eventually("an item comes", () -> reader.items.size() == 1);
      readers.add(reader);
    }
    assertTrue(endless.made.get() < 20 * 10_000, endless.made + " items");
    readers.forEach(reader -> reader.subscription.cancel());
    await(endless.cancelled);
  }

  @Test
  void cancellingTheFutureCancelsTheUpload() {
    Counter endless = new Counter(Long.MAX_VALUE, null);
    CompletableFuture<Object> call = callReactively().put(endless);
    eventually("items flow", () -> endless.made.get() > 0);
    call.cancel(false);
    await(endless.cancelled);
  }

  @Test
  void handlersSubscriberHearsOfACancellationWithoutAsking() throws Exception {
    CompletableFuture<Collector> reader = new CompletableFuture<>();
    @ProtocolInfo(protocolName = "Pipes")
    interface Sink {
      @SuppressWarnings("UnusedMethod") // Called remotely.
      CompletableFuture<Object> put(Flow.Publisher<Object> items);
    }
    Sink sink = items -> {
      reader.complete(new Collector(items, 1));
      return new CompletableFuture<>();
    };
    RpcClient client = rig.client(rig.start(RpcServer.builder().register(Sink.class, sink)));
    CompletableFuture<Object> call =
        client.proxy(Pipes.Reactive.class).put(new Counter(Long.MAX_VALUE, null));
    Collector paused = reader.get();
    eventually("an item comes", () -> paused.items.size() == 1);
    call.cancel(false);
    mayHaveRun(Status.CANCELLED, paused.count);
  }

  @Test
  void pausedPublishersCountAgainstTheServersMemory() {
    interface Feed {
      @SuppressWarnings("UnusedMethod") // Called remotely.
      Flow.Publisher<Object> get();
    }
    RpcServer server = rig.start(
        RpcServer.builder().maxHeldBytes(64 * 1024).register(Feed.class, () -> subscriber -> {}));
    Feed feed = rig.client(server).proxy(Feed.class);
    List<Collector> readers =
        Stream.generate(() -> new Collector(feed.get(), 1)).limit(12).toList();
    neverRan(Status.OVERLOADED, readers.get(11).count, "no room");
  }

  @Test
  void failureFollowsTheItemsAsItsOwnType() {
    Counter failing = new Counter(3, new ArithmeticException("overflow"));
    Collector reader =
        new Collector(serveReactively(failing).proxy(Pipes.Reactive.class).get(), 9);
    assertInstanceOf(
        ArithmeticException.class,
        assertThrows(ExecutionException.class, reader.count::get).getCause());
    assertEquals(List.of(0L, 1L, 2L), List.copyOf(reader.items));
  }

  @Test
  void callThatCannotStartFailsThroughItsPublisher() {
    Pipes.Reactive pipes = callReactively();
    RPC.stopProxy(pipes);
    neverRan(Status.CANCELLED, new Collector(pipes.get(), 1).count, "stopped");
  }

  @Test
  void nullItemFailsAPublisher() {
    handlers.get = () -> source.of(Stream.generate(() -> null));
    mayHaveRun(Status.BAD_DATA, new Collector(callReactively().get(), 1).count, "null");
    await(source.closed);
  }

  @Test
  void publisherThatNobodySubscribesToReleasesItsProducer() {
    handlers.get = () -> source.endless(1000);
    RpcServer server = rig.start(RpcServer.builder().register(Pipes.class, handlers));
    dropOnceHeld(rig.clientOnClock(server.address()).proxy(Pipes.Reactive.class));
    eventually("the source is closed", () -> {
      System.gc();
      rig.clock.advance(Duration.ofMillis(500));
      return source.closed.getCount() == 0;
    });
  }

  /** No sooner, or a collection could end the stream before its source has filled it. */
  private void dropOnceHeld(Pipes.Reactive pipes) {
    Flow.Publisher<Object> publisher = pipes.get();
    try {
      source.awaitHeld();
    } finally {
      Reference.reachabilityFence(publisher);
    }
  }

  @Test
  void aPublisherThatSendsFromInsideRequestIsNotEnteredAgain() {
    AtomicLong made = new AtomicLong();
    AtomicLong depth = new AtomicLong();
    Flow.Publisher<Object> naive = subscriber -> subscriber.onSubscribe(new Flow.Subscription() {
      @Override
      public void request(long more) {
        if (depth.incrementAndGet() > 1) {
          subscriber.onError(new IllegalStateException("entered again"));
        } else if (made.get() < 10_000) {
          subscriber.onNext(made.getAndIncrement());
        } else {
          subscriber.onComplete();
        }
        depth.decrementAndGet();
      }

      @Override
      public void cancel() {}
    });
    Pipes.Reactive pipes = serveReactively(naive).proxy(Pipes.Reactive.class);

    assertEquals(10_000, new Collector(pipes.get(), Long.MAX_VALUE).count.join());
  }
}
