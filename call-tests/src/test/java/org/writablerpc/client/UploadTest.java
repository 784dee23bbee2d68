package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Relay;

class UploadTest {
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

  @Test
  void handlerGetsEveryItemAndTheSourceIsClosed() {
    handlers.put = items -> items.mapToLong(item -> (Long) item).sum();
    Stream<Object> numbers = source.of(LongStream.range(0, 200_000).boxed());
    assertEquals(199_999L * 100_000, connect(server()).put(numbers));
    await(source.closed);
  }

  @Test
  void bothDirectionsFlowAtOnce() {
    BlockingQueue<Object> questions = new LinkedBlockingQueue<>();
    handlers.pipe = items -> items.map(item -> item + "!");
    Iterator<Object> answers =
        connect(server()).pipe(Pipes.tail(questions).limit(50)).iterator();
    for (int i = 0; i < 50; i++) {
      questions.add("q" + i);
      assertEquals("q" + i + "!", answers.next());
    }
    assertFalse(answers.hasNext());
  }

  @Test
  void pausedHandlerHoldsTheSourceAndNoOtherCall() throws Exception {
    CountDownLatch resume = new CountDownLatch(1);
    handlers.put =
        items -> items.peek(item -> await(resume)).limit(10_000).toList().size();
    Pipes pipes = connect(server().maxBlockedHandlers(1));
    Future<Object> call = Rig.inThread(() -> pipes.put(source.endless(1000)));

    assertTrue(source.awaitHeld() < 100);
    assertEquals(1, pipes.ping());
    resume.countDown();
    assertEquals(10_000, call.get());
    await(source.closed);
  }

  @Test
  void handlerThatClosesItsInputReleasesTheSourceAndGoesOn() {
    handlers.put = items -> {
      try (items) {
        items.iterator().next();
      }
      await(source.closed);
      return "done";
    };
    assertEquals("done", connect(server()).put(source.endless(10)));
  }

  @Test
  void sourcesFailureReachesTheHandlerAfterItsItemsAndThenTheCaller() {
    List<Object> seen = new CopyOnWriteArrayList<>();
    handlers.put = items -> {
      try {
        items.forEach(seen::add);
      } catch (IllegalArgumentException e) {
        seen.add(e.getMessage());
      }
      return "swallowed";
    };
    IllegalArgumentException failure = new IllegalArgumentException("bad row");
    Pipes pipes = connect(server());
    assertSame(
        failure, assertThrows(Exception.class, () -> pipes.put(Pipes.failingAfter(3, failure))));
    assertEquals(List.of(0, 1, 2, "bad row"), seen);
  }

  @Test
  void failureOfACallThatFeedsTheSourceDoesNotSayThatThisOneNeverRan() {
    RpcException other = new RpcException(Status.OVERLOADED, "the other call");
    Pipes pipes = connect(server());
    mayHaveRun(Status.OVERLOADED, () -> pipes.put(Pipes.failingAfter(3, other)), "the other call");
  }

  @Test
  void badItemFailsTheCallWhateverTheHandlerMakesOfIt() {
    record Stranger(int number) {}
    handlers.put =
        items -> assertThrows(RpcException.class, items::toList).status().name();
    Pipes pipes = connect(server().maxFrameBytes(4096));
    mayHaveRun(Status.TOO_LARGE, () -> pipes.put(Stream.of(1, new byte[5000])), "item", "4096");
    mayHaveRun(Status.BAD_DATA, () -> pipes.put(Stream.of(1, new Stranger(2))), "Stranger");
    neverRan(Status.BAD_DATA, () -> pipes.put(null), "null");
    assertEquals(1, pipes.ping());
  }

  @Test
  void cutUploadNeverLooksFinishedToTheHandler() throws Exception {
    CountDownLatch flowing = new CountDownLatch(1);
    CompletableFuture<Object> outcome = new CompletableFuture<>();
    handlers.put = items -> {
      try {
        items.forEach(item -> flowing.countDown());
        return outcome.complete("finished");
      } catch (RpcException e) {
        return outcome.complete(e.status());
      }
    };
    Relay relay = rig.closing(new Relay(rig.start(server()).address()));
    Pipes pipes = rig.client(relay.address()).proxy(Pipes.class);
    Future<Object> call = Rig.inThread(() -> pipes.put(source.endless(1000)));
    await(flowing);
    relay.cut();

    mayHaveRun(Status.UNAVAILABLE, call);
    assertEquals(Status.CANCELLED, outcome.get());
    await(source.closed);
  }

  @Test
  void refusedCallTakesNothingFromItsSourceAndClosesIt() {
    Pipes pipes = connect(server().intercept(call -> {
      throw new RpcException(Status.PERMISSION_DENIED, "not today");
    }));
    neverRan(Status.PERMISSION_DENIED, () -> pipes.put(source.endless(10)));
    await(source.closed);
    assertEquals(0, source.made.get());

    Pipes.Source second = new Pipes.Source();
    RPC.stopProxy(pipes);
    neverRan(Status.CANCELLED, () -> pipes.put(second.endless(10)));
    await(second.closed);
  }

  @Test
  void streamsClosedAtRandomMomentsLeaveNothingOpen() throws Exception {
    AtomicInteger open = new AtomicInteger();
    handlers.pipe = items -> {
      open.incrementAndGet();
      return items.onClose(open::decrementAndGet);
    };
    Pipes pipes = connect(server());
    List<Future<?>> callers = new ArrayList<>();
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      callers.add(Rig.inThread(() -> {
        for (int i = 0; i < 50; i++) {
          open.incrementAndGet();
          int count = random.nextInt(2000);
          int wanted = random.nextInt(3000);
          Stream<Object> sent =
              IntStream.range(0, count).<Object>mapToObj(n -> n).onClose(open::decrementAndGet);
          try (Stream<Object> echoed = pipes.pipe(sent)) {
            assertEquals(
                IntStream.range(0, Math.min(count, wanted)).boxed().toList(),
                echoed.limit(wanted).toList());
          }
        }
      }));
    }
    for (Future<?> caller : callers) {
      caller.get();
    }
    eventually("every stream is closed", () -> open.get() == 0);
  }
}
