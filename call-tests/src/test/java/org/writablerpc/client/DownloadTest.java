package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.io.Text;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.Relay;

class DownloadTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private final Pipes.Handlers handlers = new Pipes.Handlers();
  private final Pipes.Source source = new Pipes.Source();

  private RpcServer.Builder server() {
    return RpcServer.builder().register(Pipes.class, handlers);
  }

  private Pipes connect(RpcServer.Builder server) {
    return rig.client(rig.start(server)).proxy(Pipes.class);
  }

  record Row(long id, String name, List<Text> tags) {}

  interface Table {
    Stream<Row> scan(int count);
  }

  @Test
  void itemsAreAnyValueAndKeepTheirOrder() {
    Table local = count -> IntStream.range(0, count)
        .mapToObj(i -> i % 7 == 3 ? null : new Row(i, "row " + i, List.of(new Text("t" + i))));
    Table remote = rig.serve(Table.class, local);
    for (int count : new int[] {0, 1, 20_000}) {
      assertEquals(local.scan(count).toList(), remote.scan(count).toList());
    }
  }

  @Test
  void itemsOfEverySizeArriveWhole() throws IOException {
    Random random = new Random(7);
    List<byte[]> sent = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      byte[] item = new byte[i == 150 ? 5_000_000 : random.nextInt(1 << random.nextInt(18))];
      random.nextBytes(item);
      sent.add(item);
    }
    Pipes pipes = connect(server());
    try (Stream<Object> echoed = pipes.pipe(sent.stream().map(item -> item))) {
      assertArrayEquals(sent.toArray(), echoed.toArray());
    }
  }

  @Test
  void itemOfASlowProducerIsNotHeldBack() throws IOException {
    BlockingQueue<Object> queue = new LinkedBlockingQueue<>();
    handlers.get = () -> Pipes.tail(queue).limit(100);
    Iterator<Object> items = connect(server()).get().iterator();
    for (int i = 0; i < 100; i++) {
      queue.add(i);
      assertEquals(i, items.next());
    }
    assertFalse(items.hasNext());
  }

  @Test
  void pausedReaderHoldsItsProducerAndNothingElse() throws IOException {
    // An iterator would never come back from this flatMap.
    handlers.get = () -> Stream.of(1).flatMap(one -> source.endless(1000));
    Pipes pipes = connect(server().maxBlockedHandlers(1));
    try (Stream<Object> stream = pipes.get()) {
      Iterator<Object> items = stream.iterator();
      for (int i = 0; i < 20_000; i++) {
        items.next();
      }
      long ahead = source.awaitHeld() - 20_000;
      assertTrue(ahead * 1000 <= 4 * 1024 * 1024, ahead + " items ahead");
      assertEquals(1, pipes.ping());
      for (int i = 0; i < 2 * ahead + 1; i++) {
        items.next();
      }
    }
    await(source.closed);
  }

  @Test
  void streamsBeyondTheThreadsAreRefusedAndOthersAreStillServed() throws IOException {
    handlers.get = () -> source.endless(1000);
    RpcServer server = rig.start(server().maxStreamThreads(8).maxBlockedHandlers(2));
    Pipes greedy = rig.client(server).proxy(Pipes.class);
    List<Stream<Object>> open = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      open.add(rig.closing(greedy.get()));
    }
    neverRan(Status.OVERLOADED, () -> greedy.put(Stream.of()), "maxStreamThreads");
    assertEquals(1, greedy.ping());
    assertEquals(1L, rig.client(server).proxy(Pipes.class).put(Stream.of("a")));

    open.forEach(Stream::close);
    eventually("the threads are free", () -> {
      try {
        return greedy.put(Stream.of()).equals(0L);
      } catch (RpcException e) {
        return false;
      }
    });
  }

  @Test
  void manyPausedStreamsStayInsideASmallMemoryBound() throws IOException {
    handlers.get = () -> source.endless(20_000);
    RpcServer server = rig.start(server().maxHeldBytes(1 << 20));
    RpcClient client =
        rig.build(RpcClient.builder().address(server.address()).maxHeldBytes(4 << 20));
    Pipes pipes = client.proxy(Pipes.class);
    for (int i = 0; i < 40; i++) {
      Iterator<Object> items = rig.closing(pipes.get()).iterator();
      for (int j = 0; j < 50; j++) {
        items.next();
      }
    }
    assertTrue(ServerSeams.heldBytes(server) <= 1 << 20);
    assertTrue(client.engine().context().account().held() <= 4 << 20);
    assertEquals(1, pipes.ping());
  }

  @Test
  void handlersOwnExceptionIsThrownByTheMethod() {
    Pipes pipes = connect(server());
    handlers.get = () -> {
      throw new FileNotFoundException("no such log");
    };
    assertEquals(
        "no such log", assertThrows(FileNotFoundException.class, pipes::get).getMessage());
    handlers.get = () -> null;
    assertMentions(assertThrows(NullPointerException.class, pipes::get).getMessage(), "no Stream");
  }

  @Test
  void failureComesAfterTheItemsBeforeItAsItsOwnType() throws IOException {
    handlers.get = () -> source.of(Pipes.failingAfter(30_000, new IllegalStateException("torn")));
    List<Object> got = new ArrayList<>();
    Stream<Object> stream = connect(server()).get();
    assertEquals(
        "torn",
        assertThrows(IllegalStateException.class, () -> stream.forEach(got::add))
            .getMessage());
    assertEquals(IntStream.range(0, 30_000).boxed().toList(), got);
    await(source.closed);
  }

  @Test
  void failureToCloseTheSourceIsNoCleanEnd() throws IOException {
    handlers.get = () -> Stream.<Object>of(1).onClose(() -> {
      throw new UncheckedIOException("disk", new IOException("disk"));
    });
    assertThrows(UncheckedIOException.class, connect(server()).get()::toList);
  }

  @Test
  void itemThatCannotBeSentEndsOnlyItsStream() throws IOException {
    Pipes pipes = connect(server().maxFrameBytes(4096));
    handlers.get = () -> source.of(Stream.of("fine", new byte[5000], "never"));
    Iterator<Object> items = pipes.get().iterator();
    assertEquals("fine", items.next());
    mayHaveRun(Status.TOO_LARGE, items::next, "item", "4096");
    await(source.closed);

    handlers.get = () -> Stream.of(Thread.currentThread());
    mayHaveRun(Status.BAD_DATA, pipes.get()::toList, "Thread");
    handlers.get = () -> source.endless(100).limit(1000);
    assertEquals(1000, pipes.get().count());
  }

  @Test
  void itemThatMayNotBeReadCancelsTheProducer() throws IOException {
    record Stranger(int number) {}
    handlers.get = () -> source.of(Stream.generate(() -> new Stranger(1)));
    mayHaveRun(Status.BAD_DATA, connect(server()).get()::toList, "Stranger", "allow");
    await(source.closed);
  }

  @Test
  void closingReleasesTheProducerAndNeverLooksLikeTheEnd() throws IOException {
    CountDownLatch cancelled = new CountDownLatch(1);
    handlers.get = () -> {
      RpcContext.current().onCancel(cancelled::countDown);
      return source.endless(10);
    };
    Stream<Object> stream = connect(server()).get();
    Iterator<Object> items = stream.iterator();
    items.next();
    stream.close();
    mayHaveRun(Status.CANCELLED, items::hasNext, "closed");
    await(source.closed);
    await(cancelled);
  }

  @Test
  void closingWakesAReaderAndReleasesASourceThatHasNothingToGive() throws Exception {
    handlers.get = () -> source.of(Pipes.tail(new LinkedBlockingQueue<>(List.of("first"))));
    Stream<Object> stream = connect(server()).get();
    CountDownLatch first = new CountDownLatch(1);
    Future<?> reader = Rig.inThread(() -> stream.forEach(item -> first.countDown()));
    await(first);
    stream.close();
    mayHaveRun(Status.CANCELLED, reader, "closed");
    await(source.closed);
  }

  @Test
  void sourceThatIgnoresInterruptsIsClosedInTheEnd() throws IOException {
    Semaphore released = new Semaphore(0);
    CountDownLatch stuck = new CountDownLatch(1);
    handlers.get = () -> source
        .of(Stream.generate(() -> {
          stuck.countDown();
          released.acquireUninterruptibly();
          return 1;
        }))
        .onClose(released::release);
    try (Stream<Object> unused = connect(server()).get()) {
      await(stuck);
    }
    await(source.closed);
  }

  @Test
  void interruptedReaderFailsAndKeepsItsFlag() throws IOException {
    handlers.get = () -> source.endless(10);
    Stream<Object> stream = connect(server()).get();
    mayHaveRun(
        Status.CANCELLED,
        () -> stream.forEach(item -> Thread.currentThread().interrupt()),
        "interrupted");
    assertTrue(Thread.interrupted());
    await(source.closed);
  }

  @Test
  void droppedStreamReleasesItsProducer() throws IOException {
    handlers.get = () -> source.endless(1000);
    Pipes pipes = rig.clientOnClock(rig.start(server()).address()).proxy(Pipes.class);
    assertTrue(pipes.get().findFirst().isPresent());
    eventually("the source is closed", () -> {
      System.gc();
      rig.clock.advance(Duration.ofMillis(500));
      return source.closed.getCount() == 0;
    });
  }

  @Test
  void cutConnectionFailsTheReaderAndReleasesTheProducer() throws IOException {
    handlers.get = () -> source.endless(1000);
    Relay relay = rig.closing(new Relay(rig.start(server()).address()));
    Iterator<Object> items =
        rig.client(relay.address()).proxy(Pipes.class).get().iterator();
    items.next();
    relay.cut();
    mayHaveRun(Status.UNAVAILABLE, () -> items.forEachRemaining(item -> {}), "lost");
    await(source.closed);
  }
}
