package org.writablerpc.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.client.Rig.inThread;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.RawPeer;
import org.writablerpc.testing.Relay;

/** Silent peers are found, quiet ones are left alone, and idle ones are let go. */
class KeepaliveTest extends DeskFixture {
  @Test
  void bothSidesFindASilentPeerWithinTwentySeconds() throws IOException {
    RpcServer server = server();
    Relay relay = relayTo(server);
    Desk.Async desk = desk(relay.address());
    CompletableFuture<String> call = RPC.withTimeout(desk, ofHours(1)).hold("a");
    RpcContext context = clerk.arrival("a");

    relay.freeze();
    clock.advanceUntil(() -> call.isDone() || context.isCancelled(), ofSeconds(10));
    assertFalse(call.isDone() || context.isCancelled(), "A short silence ended the call");
    clock.advanceUntil(() -> false, ofSeconds(10));

    mayHaveRun(Status.UNAVAILABLE, call, "silent");
    assertTrue(context.isCancelled());
    assertEquals(0, ServerSeams.connections(server));
    relay.thaw();
    assertServes(desk);
    assertEquals(List.of("a", "hello"), clerk.log());
  }

  @Test
  void silentServerIsFoundEvenIfEachCallTimesOutFirst() throws IOException {
    Relay relay = relayTo(server());
    Desk.Async desk = RPC.withTimeout(desk(relay.address()), ofMillis(100));
    assertServes(desk);

    relay.freeze();
    Future<?> lost = desk.echo("lost");
    clock.settle();
    clock.advanceUntil(() -> false, ofSeconds(20));
    relay.thaw();

    mayHaveRun(Status.DEADLINE_EXCEEDED, lost);
    assertServes(desk);
    assertEquals(2, relay.connectionsMade());
  }

  @Test
  void longCallOnAQuietConnectionIsLeftAlone() throws IOException {
    Desk.Async desk = RPC.withTimeout(desk(server().address()), ofHours(1));
    CompletableFuture<String> call = desk.hold("a");
    clerk.arrival("a");

    clock.advanceUntil(call::isDone, ofMinutes(6));
    clerk.answer("a");

    assertEquals("a", call.join());
  }

  @Test
  void pauseOfThisProcessBlamesNoPeer() throws IOException {
    Desk.Async desk = RPC.withTimeout(desk(server().address()), ofHours(1));
    CompletableFuture<String> call = desk.hold("a");
    clerk.arrival("a");

    for (int i = 0; i < 5; i++) {
      clock.advance(ofMinutes(1));
    }
    clerk.answer("a");

    assertEquals("a", call.join());
  }

  @Test
  void idleConnectionClosesAndReopensUnseen() throws IOException {
    RpcServer server = server();
    Desk.Async desk = desk(server.address());
    assertServes(desk);

    try (CapturedLog log = new CapturedLog()) {
      clock.advanceUntil(() -> false, ofSeconds(5));
      clock.advance(ofMinutes(4));
      assertEquals(1, ServerSeams.connections(server));
      clock.advance(ofMinutes(1));
      eventually("the connection closes", () -> ServerSeams.connections(server) == 0);

      assertServes(desk);
      assertEquals("", log.text());
    }
  }

  @Test
  void callThatCrossesTheIdleNoticeIsServedOnce() throws IOException {
    RpcServer server = server();
    Relay relay = relayTo(server);
    Desk.Async desk = desk(relay.address());
    assertServes(desk);
    clock.advanceUntil(() -> false, ofSeconds(5));
    relay.replies.freeze();
    clock.advance(ofMinutes(5));

    CompletableFuture<String> crossing = desk.hold("crossing");
    clerk.arrival("crossing");
    relay.thaw();
    clerk.answer("crossing");

    assertEquals("crossing", crossing.join());
    eventually("the connection closes", () -> ServerSeams.connections(server) == 0);
    assertServes(desk);
    assertEquals(List.of("hello", "crossing", "hello"), clerk.log());
  }

  @Test
  void idleConnectionToAVanishedClientIsClosedToo() throws IOException {
    RpcServer server = server();
    rawClient(server).greet();

    clock.advanceUntil(() -> ServerSeams.connections(server) == 0, ofSeconds(330));

    assertEquals(0, ServerSeams.connections(server));
  }

  @Test
  void clientThatNeverGreetsIsDroppedAfterTenSecondsAndDelaysNobody() throws IOException {
    RpcServer server = server();
    RawPeer mute = rawClient(server);
    mute.send("WRPC/".getBytes(UTF_8));
    assertServes(desk(server.address()));

    Future<String> end = inThread(mute::readToEnd);

    assertEndsAfter(ofSeconds(10), end);
  }

  @Test
  void serverThatNeverGreetsFailsItsCallsAfterTenSecondsAndDelaysNoOther() throws IOException {
    ServerSocket mute = rig.closing(RawPeer.listen());
    Future<?> call = desk(mute.getLocalSocketAddress()).echo("a");
    rig.closing(RawPeer.accept(mute));

    assertEndsAfter(ofSeconds(10), call);

    neverRan(Status.UNAVAILABLE, call, "left the handshake unfinished for 10000 ms");
  }

  @Test
  void slowHandshakeDelaysNoClientOnTheSameLoop() throws IOException {
    InetSocketAddress server = server().address();
    ServerSocket mute = rig.closing(RawPeer.listen());
    RpcClient.Builder patient =
        RpcClient.builder().timeout(ofHours(1)).handshakeTimeout(ofHours(1));
    Future<?> stuck = rig.build(patient.address(mute.getLocalSocketAddress()))
        .proxy(Desk.Async.class)
        .echo("a");
    rig.closing(RawPeer.accept(mute));

    // Clients take turns at up to one loop a core.
    for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
      assertServes(rig.client(server).proxy(Desk.Async.class));
    }

    assertFalse(stuck.isDone());
  }
}
