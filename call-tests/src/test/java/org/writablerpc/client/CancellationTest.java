package org.writablerpc.client;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.client.Rig.inThread;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.failureOf;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.RawPeer;
import org.writablerpc.testing.Relay;

/** However a caller stops waiting, the handler hears of it, and nobody else does. */
class CancellationTest extends DeskFixture {
  enum Cause {
    TIMEOUT,
    FUTURE_CANCEL,
    FUTURE_OR_TIMEOUT,
    FUTURE_COMPLETE_ON_TIMEOUT,
    INTERRUPT,
    LOST_CONNECTION,
    CLOSED_CLIENT
  }

  /** Starts {@code hold("outer")} on the server, and returns what gives it up in that way. */
  private Runnable startCall(RpcServer server, Cause cause) throws IOException {
    Relay relay = relayTo(server);
    RpcClient client = client(RpcClient.builder().address(relay.address()).timeout(ofSeconds(2)));
    if (cause == Cause.INTERRUPT) {
      Future<String> caller = inThread(() -> client.proxy(Desk.class).hold("outer"));
      return () -> caller.cancel(true);
    }
    CompletableFuture<String> call = client.proxy(Desk.Async.class).hold("outer");
    return switch (cause) {
      case TIMEOUT -> () -> clock.advance(ofSeconds(2));
      case FUTURE_OR_TIMEOUT ->
        () -> assertInstanceOf(
            TimeoutException.class,
            assertThrows(ExecutionException.class, call.orTimeout(1, MILLISECONDS)::get)
                .getCause());
      case FUTURE_COMPLETE_ON_TIMEOUT ->
        () ->
            assertEquals("none", call.completeOnTimeout("none", 1, MILLISECONDS).join());
      case LOST_CONNECTION -> relay::cut;
      case CLOSED_CLIENT -> client::close;
      default -> () -> assertTrue(call.cancel(false));
    };
  }

  @ParameterizedTest
  @EnumSource
  void handlerSeesTheCancellationAndEachListenerRunsOnce(Cause cause) throws IOException {
    Runnable giveUp = startCall(server(), cause);
    RpcContext context = clerk.arrival("outer");
    AtomicInteger heard = new AtomicInteger();
    context.onCancel(heard::incrementAndGet);
    assertFalse(context.isCancelled());

    giveUp.run();

    eventually("the listener runs", () -> heard.get() > 0);
    assertTrue(context.isCancelled());
    clock.advance(ofSeconds(3));
    assertEquals(1, heard.get());
    context.onCancel(heard::incrementAndGet);
    assertEquals(2, heard.get());
  }

  @ProtocolInfo(protocolName = "desk")
  interface Front {
    String hold(String key);
  }

  @ParameterizedTest
  @EnumSource
  void nestedCallsAreCancelledTooAndLaterOnesNeverStart(Cause cause) throws IOException {
    RpcClient back = client(server().address());
    CompletableFuture<List<RpcException>> failures = new CompletableFuture<>();
    Front handler = key -> {
      Future<?> future = back.proxy(Desk.Async.class).hold("future");
      Desk desk = back.proxy(Desk.class);
      RpcException blocked = assertThrows(RpcException.class, () -> desk.hold("blocking"));
      RpcException later = assertThrows(RpcException.class, () -> desk.echo("later"));
      failures.complete(List.of(failureOf(future), blocked, later));
      return key;
    };
    Runnable giveUp =
        startCall(rig.startOnClock(RpcServer.builder().register(Front.class, handler)), cause);
    List<RpcContext> nested = List.of(clerk.arrival("future"), clerk.arrival("blocking"));

    giveUp.run();

    for (RpcException failure : failures.join()) {
      Status expected = cause == Cause.TIMEOUT ? Status.DEADLINE_EXCEEDED : Status.CANCELLED;
      assertEquals(expected, failure.status(), failure.getMessage());
    }
    nested.forEach(context -> eventually("a nested call is cancelled", context::isCancelled));
    assertEquals(Set.of("future", "blocking"), Set.copyOf(clerk.log()));
  }

  @Test
  void interruptedCallerReturnsWithItsFlagSetAndDisturbsNoOtherCall() throws Exception {
    Relay relay = relayTo(server());
    Desk desk = client(relay.address()).proxy(Desk.class);
    // Calls one at a time let their caller's thread do the connection's I/O.
    for (int i = 0; i < 50; i++) {
      desk.echo("alone");
    }
    CompletableFuture<Thread> caller = new CompletableFuture<>();
    Future<Boolean> flag = inThread(() -> {
      caller.complete(Thread.currentThread());
      mayHaveRun(Status.CANCELLED, () -> desk.hold("interrupted"), "interrupted");
      return Thread.currentThread().isInterrupted();
    });
    clerk.arrival("interrupted");
    Future<String> other = inThread(() -> desk.hold("other"));
    RpcContext othersContext = clerk.arrival("other");

    caller.join().interrupt();

    assertTrue(flag.get());
    clerk.answer("other");
    assertEquals("other", other.get());
    assertFalse(othersContext.isCancelled());
    assertEquals(1, relay.connectionsMade());
  }

  @Test
  void interruptsAtAnyMomentCostOnlyTheirOwnCalls() throws Exception {
    Relay relay = relayTo(server());
    Desk desk = client(relay.address()).proxy(Desk.class);
    Thread caller = Thread.currentThread();
    Semaphore handled = new Semaphore(1);
    int interrupts = 200;
    Future<?> interrupter = inThread(() -> {
      Random random = new Random(1);
      for (int i = 0; i < interrupts; i++) {
        handled.acquireUninterruptibly();
        LockSupport.parkNanos(random.nextInt(2_000_000));
        caller.interrupt();
      }
    });

    List<String> neverRan = new ArrayList<>();
    for (int call = 0, seen = 0; seen < interrupts; call++) {
      try {
        assertEquals("" + call, desk.echo("" + call));
      } catch (RpcException e) {
        assertEquals(Status.CANCELLED, e.status(), e.getMessage());
        assertTrue(Thread.interrupted());
        if (!e.mayHaveRun()) {
          neverRan.add("" + call);
        }
        seen++;
        handled.release();
      }
    }

    interrupter.get();
    desk.echo("last");
    assertTrue(Collections.disjoint(neverRan, Set.copyOf(clerk.log())));
    assertEquals(1, relay.connectionsMade());
  }

  @Test
  void callerThatIsAlreadyInterruptedSendsNothing() throws IOException {
    Desk desk = client(server().address()).proxy(Desk.class);

    Thread.currentThread().interrupt();
    neverRan(Status.CANCELLED, () -> desk.echo("never"));

    assertTrue(Thread.interrupted());
    desk.echo("later");
    assertEquals(List.of("later"), clerk.log());
  }

  @Test
  void callCancelledWhileItWaitsToConnectIsNeverSent() throws IOException {
    Relay relay = relayTo(server());
    Desk.Async desk = desk(relay.address());
    relay.freeze();

    desk.echo("cancelled").cancel(false);
    clock.settle();
    relay.thaw();

    assertServes(desk);
    assertEquals(List.of("hello"), clerk.log());
  }

  @Test
  void callCancelledInTheServersQueueNeverStarts() throws IOException {
    RawPeer client =
        rawClient(server(RpcServer.builder().maxBlockedHandlers(1))).greet();
    client.send(rawCall(1, "hold", "ahead"));
    clerk.arrival("ahead");

    client.send(
        rawCall(2, "echo", "cancelled"),
        Frames.signal(Frames.CANCEL, 2),
        rawCall(3, "echo", "behind"),
        Frames.signal(Frames.PING, 0));
    client.expect(Frames.PONG);
    clerk.answer("ahead");

    int first = client.expect(Frames.RESULT).id();
    assertEquals(Set.of(1, 3), Set.of(first, client.expect(Frames.RESULT).id()));
    assertEquals(List.of("ahead", "behind"), clerk.log());
  }

  @Test
  void answeredCallIsNeverCancelled() throws IOException {
    RpcServer server = server();
    RpcClient client = client(server.address());
    CompletableFuture<String> call = client.proxy(Desk.Async.class).promise("a");
    RpcContext context = clerk.arrival("a");
    clerk.answer("a");
    call.join();

    clock.advance(ofMinutes(1));
    client.close();

    eventually("the connection closes", () -> ServerSeams.connections(server) == 0);
    assertFalse(context.isCancelled());
  }

  @Test
  void listenerThatBlocksOrThrowsHoldsUpNobody() throws IOException {
    Desk.Async desk = desk(server().address());
    CompletableFuture<String> call = desk.promise("a");
    RpcContext context = clerk.arrival("a");
    CountDownLatch lastRan = new CountDownLatch(1);
    CountDownLatch served = new CountDownLatch(1);
    context.onCancel(() -> await(served));
    context.onCancel(() -> {
      throw new IllegalStateException("on purpose");
    });
    context.onCancel(lastRan::countDown);

    try (CapturedLog log = new CapturedLog()) {
      call.cancel(false);

      await(lastRan);
      assertServes(desk);
      served.countDown();
      eventually("the exception is logged", () -> log.linesWith("on purpose") == 1);
    }
  }
}
