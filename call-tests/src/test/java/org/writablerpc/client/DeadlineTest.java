package org.writablerpc.client;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.client.Rig.inThread;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.Status;
import org.writablerpc.core.Timeout;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.MovableClock;
import org.writablerpc.testing.RawPeer;
import org.writablerpc.testing.Relay;

/** Where a call's time comes from, and where it goes. */
class DeadlineTest extends DeskFixture {
  @ProtocolInfo(protocolName = "desk")
  @Timeout(4)
  interface Annotated {
    CompletableFuture<String> hold(String key);

    @Timeout(value = 3000, unit = TimeUnit.MILLISECONDS)
    CompletableFuture<String> promise(String key);
  }

  interface Front {
    CompletableFuture<String> forward();
  }

  private RpcClient withTimeout(RpcServer server, Duration timeout) {
    return client(RpcClient.builder().address(server.address()).timeout(timeout));
  }

  private void assertTimesOutAfter(Duration time, CompletableFuture<String> call, String key) {
    clerk.arrival(key);
    assertEndsAfter(time, call);
    mayHaveRun(Status.DEADLINE_EXCEEDED, call, "no reply within " + time.toMillis() + " ms");
  }

  @Test
  void callHasThirtySecondsByDefault() throws IOException {
    assertTimesOutAfter(ofSeconds(30), desk(server().address()).hold("a"), "a");
  }

  @Test
  void timeoutComesFromTheViewElseTheMethodElseTheInterfaceElseTheClient() throws IOException {
    RpcClient client = withTimeout(server(), ofSeconds(2));
    Annotated annotated = client.proxy(Annotated.class);

    assertTimesOutAfter(ofSeconds(5), RPC.withTimeout(annotated, ofSeconds(5)).promise("a"), "a");
    assertTimesOutAfter(ofSeconds(3), annotated.promise("b"), "b");
    assertTimesOutAfter(ofSeconds(4), annotated.hold("c"), "c");
    assertTimesOutAfter(ofSeconds(2), client.proxy(Desk.Async.class).hold("d"), "d");
  }

  @Test
  void eachCallOfAViewGetsTheWholeTimeout() throws IOException {
    Desk.Async view = RPC.withTimeout(desk(server().address()), ofSeconds(3));
    CompletableFuture<String> first = view.hold("first");
    clerk.arrival("first");
    clock.advance(ofSeconds(2));
    CompletableFuture<String> second = view.hold("second");

    assertTimesOutAfter(ofSeconds(3), second, "second");
    mayHaveRun(Status.DEADLINE_EXCEEDED, first);
  }

  @Test
  void blockingCallFailsAtItsDeadlineAndNamesTheMethodAndThePeer() throws IOException {
    RpcServer server = server();
    Desk desk = withTimeout(server, ofSeconds(2)).proxy(Desk.class);
    Future<String> call = inThread(() -> desk.hold("a"));
    clerk.arrival("a");

    assertEndsAfter(ofSeconds(2), call);

    mayHaveRun(
        Status.DEADLINE_EXCEEDED, call, "Desk.hold", ":" + server.address().getPort());
  }

  @Test
  void timeoutIncludesConnecting() throws IOException {
    ServerSocket mute = rig.closing(RawPeer.listen());
    Future<?> call =
        RPC.withTimeout(desk(mute.getLocalSocketAddress()), ofSeconds(2)).echo("a");

    assertEndsAfter(ofSeconds(2), call);

    neverRan(Status.DEADLINE_EXCEEDED, call, "no connection yet");
  }

  @Test
  void serverIsGivenWhatIsLeftAfterConnectingAndEnforcesItAlone() throws IOException {
    Relay relay = relayTo(server());
    MovableClock callersClock = new MovableClock();
    Desk.Async desk =
        client(RpcClient.builder().address(relay.address()), callersClock).proxy(Desk.Async.class);
    relay.freeze();
    CompletableFuture<String> call = RPC.withTimeout(desk, ofSeconds(5)).hold("a");
    eventually("the client connects", () -> relay.connectionsMade() == 1);
    callersClock.advance(ofSeconds(3));
    relay.thaw();
    RpcContext context = clerk.arrival("a");

    assertSecondsLeft(2, context);
    assertEndsAfter(ofSeconds(2), call);
    mayHaveRun(Status.DEADLINE_EXCEEDED, call);
    assertTrue(context.isCancelled());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void callThatExpiresInAQueueNeverStarts(boolean usersExecutor) throws IOException {
    ExecutorService executor = Executors.newSingleThreadExecutor();
    rig.closing(executor::shutdown);
    RpcServer.Builder builder = RpcServer.builder();
    RpcServer server =
        server(usersExecutor ? builder.executor(executor) : builder.maxBlockedHandlers(1));
    Desk.Async desk = client(RpcClient.builder().address(server.address()), new MovableClock())
        .proxy(Desk.Async.class);
    CompletableFuture<String> ahead = desk.hold("ahead");
    clerk.arrival("ahead");
    Future<?> queued = RPC.withTimeout(desk, ofSeconds(1)).echo("queued");

    eventually("the server gives the call up", () -> {
      clock.advance(ofMillis(10));
      return queued.isDone();
    });
    clerk.answer("ahead");

    neverRan(Status.DEADLINE_EXCEEDED, queued, "before it started");
    assertEquals("ahead", ahead.join());
    assertServes(desk);
    assertEquals(List.of("ahead", "hello"), clerk.log());
  }

  @Test
  void lateReplyIsDroppedAndGoesToNoOtherCall() throws IOException {
    ServerSocket listener = rig.closing(RawPeer.listen());
    Desk.Async desk = desk(listener.getLocalSocketAddress());
    CompletableFuture<String> late = RPC.withTimeout(desk, ofSeconds(1)).echo("late");
    RawPeer server = rig.closing(RawPeer.accept(listener)).greet();
    int lateId = server.expect(Frames.CALL).id();
    assertEndsAfter(ofSeconds(1), late);
    rig.clock.advance(Duration.ofMillis(100)); // The server's own timer is given that long.
    assertEquals(lateId, server.expect(Frames.CANCEL).id());
    CompletableFuture<String> next = desk.echo("next");
    int nextId = server.expect(Frames.CALL).id();

    server.send(
        Frames.frame(Frames.RESULT, lateId, new byte[0], Frames.body(String.class, "late")),
        Frames.frame(Frames.RESULT, nextId, new byte[0], Frames.body(String.class, "next")));

    assertEquals("next", next.join());
    mayHaveRun(Status.DEADLINE_EXCEEDED, late);
  }

  /** Calls a handler with five seconds, which waits for two and then makes the nested call. */
  private RpcContext nest(Supplier<CompletableFuture<String>> nestedCall) throws IOException {
    Front handler = () -> {
      clerk.hold("outer");
      return nestedCall.get();
    };
    RpcServer front = server(RpcServer.builder().register(Front.class, handler));
    var unused = withTimeout(front, ofSeconds(5)).proxy(Front.class).forward();
    clerk.arrival("outer");
    clock.advance(ofSeconds(2));
    clerk.answer("outer");
    return clerk.arrival("nested");
  }

  private static void assertSecondsLeft(long seconds, RpcContext context) {
    Instant before = Instant.now();
    Instant now = context.deadline().minusSeconds(seconds);
    assertFalse(
        now.isBefore(before) || now.isAfter(Instant.now()),
        "Off by " + Duration.between(before, now));
  }

  @Test
  void nestedCallInheritsWhatIsLeft() throws IOException {
    Desk.Async back = desk(server().address());

    assertSecondsLeft(3, nest(() -> back.hold("nested")));
  }

  @Test
  void nestedCallKeepsItsOwnTimeoutIfThatIsShorter() throws IOException {
    Desk.Async back = RPC.withTimeout(desk(server().address()), ofSeconds(1));

    assertSecondsLeft(1, nest(() -> back.hold("nested")));
  }

  @Test
  void detachedCallHasItsOwnTimeAndOutlivesItsParent() throws IOException {
    Desk.Async back = desk(server().address());
    AtomicReference<CompletableFuture<String>> detached = new AtomicReference<>();
    RpcContext nested = nest(() -> {
      RpcContext.detached(() -> detached.set(back.hold("nested")));
      return new CompletableFuture<>();
    });
    assertSecondsLeft(30, nested);

    clock.advance(ofSeconds(3));
    eventually("the parent is cancelled", clerk.arrival("outer")::isCancelled);
    clerk.answer("nested");

    eventually("the handler has its future", () -> detached.get() != null);
    assertEquals("nested", detached.get().join());
    assertFalse(nested.isCancelled());
  }
}
