package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.writablerpc.core.Status;
import org.writablerpc.io.Text;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.RawPeer;
import org.writablerpc.testing.Relay;

/** What calls hold is bounded in bytes, and no connection can take it all. */
class MemoryTest extends DeskFixture {
  private static final int BOUND = 4 * MIB;

  private RpcServer smallServer() throws IOException {
    return server(RpcServer.builder().maxHeldBytes(BOUND));
  }

  /** Sends held calls until one is refused, which is the last of those returned. */
  private List<CompletableFuture<String>> fill(Desk.Async desk, String name, int loadBytes) {
    List<CompletableFuture<String>> calls = new ArrayList<>();
    while (calls.isEmpty() || !calls.get(calls.size() - 1).isDone()) {
      assertTrue((long) calls.size() * loadBytes <= BOUND, "More than the bound is held");
      String key = name + calls.size();
      CompletableFuture<String> call = desk.holdWith(key, new byte[loadBytes]);
      eventually(key + " is held or refused", () -> call.isDone() || clerk.log().contains(key));
      calls.add(call);
    }
    return calls;
  }

  @Test
  void callOverTheBoundIsRefusedAtOnceAndTheConnectionLivesOn() throws IOException {
    Relay relay = relayTo(smallServer());
    Desk.Async desk = desk(relay.address());

    List<CompletableFuture<String>> held = fill(desk, "call", 256 * KIB);

    neverRan(Status.OVERLOADED, held.remove(held.size() - 1), "no room");
    assertTrue(held.size() >= 8, "A lone connection got only " + held.size());
    clerk.answerAll();
    held.forEach(CompletableFuture::join);
    assertEquals(held.size(), clerk.log().size());
    assertEquals(256 * KIB, desk.weigh(new byte[256 * KIB]).join());
    assertEquals(1, relay.connectionsMade());
  }

  @Test
  void queuedCallsCountToo() throws IOException {
    Desk.Async desk = desk(
        server(RpcServer.builder().maxHeldBytes(BOUND).maxBlockedHandlers(1)).address());
    var unused = desk.hold("ahead");
    clerk.arrival("ahead");

    Future<?> last = null;
    for (int sent = 0; sent <= BOUND; sent += 256 * KIB) {
      last = desk.weigh(new byte[256 * KIB]);
    }

    neverRan(Status.OVERLOADED, last);
    assertEquals(List.of("ahead"), clerk.log());
  }

  @Test
  void greedyConnectionLeavesRoomForAnother() throws IOException {
    RpcServer server = smallServer();
    fill(desk(server.address()), "greedy", 64 * KIB);

    assertEquals(256 * KIB, desk(server.address()).weigh(new byte[256 * KIB]).join());
  }

  @Test
  void smallCallIsServedHoweverManyAreGreedy() throws IOException {
    RpcServer server = smallServer();
    for (int i = 0; i < 6; i++) {
      fill(desk(server.address()), "greedy" + i + "-", 32 * KIB);
    }

    assertTrue(ServerSeams.heldBytes(server) <= BOUND);
    assertServes(desk(server.address()));
  }

  @Test
  void connectionThatBlocksEveryHandlerShutsOutNoOther() throws IOException {
    RpcServer server = server();
    Desk.Async greedy = desk(server.address());
    for (int i = 0; i < 600; i++) {
      var unused = greedy.hold("greedy" + i);
    }
    eventually("the handlers are all blocked", () -> clerk.log().size() >= 512);

    assertServes(desk(server.address()));
  }

  @Test
  void waitingConnectionsTakeTurns() throws IOException {
    RpcServer server = server(RpcServer.builder().maxBlockedHandlers(1));
    RawPeer greedy = rawClient(server).greet();
    RawPeer modest = rawClient(server).greet();
    greedy.send(rawCall(0, "hold", "ahead"));
    clerk.arrival("ahead");
    for (int id = 1; id <= 100; id++) {
      greedy.send(rawCall(id, "echo", "greedy"));
    }
    modest.send(rawCall(1, "echo", "modest"));
    for (RawPeer peer : List.of(greedy, modest)) {
      peer.send(Frames.signal(Frames.PING, 0));
      peer.expect(Frames.PONG);
    }
    clock.settle();

    clerk.answer("ahead");

    modest.expect(Frames.RESULT);
    assertTrue(clerk.log().indexOf("modest") <= 2, clerk.log().toString());
  }

  interface Lists {
    int count(List<Text> texts);
  }

  @Test
  void decodedElementsCountAsWellAsTheirBytes() throws IOException {
    RpcServer server =
        server(RpcServer.builder().maxHeldBytes(BOUND).register(Lists.class, List::size));
    Lists lists = client(server.address()).proxy(Lists.class);

    neverRan(
        Status.TOO_LARGE,
        () -> lists.count(Collections.nCopies(120_000, new Text())),
        "maxHeldBytes (" + BOUND + ")");

    assertEquals(1000, lists.count(Collections.nCopies(1000, new Text())));
  }

  @Test
  void clientsOwnQueueIsBounded() throws IOException {
    Relay relay = relayTo(server());
    Desk.Async desk = client(RpcClient.builder().address(relay.address()).maxHeldBytes(BOUND))
        .proxy(Desk.Async.class);
    relay.freeze();
    List<CompletableFuture<Integer>> queued = new ArrayList<>();

    CompletableFuture<Integer> call = desk.weigh(new byte[64 * KIB]);
    for (; !call.isDone(); call = desk.weigh(new byte[64 * KIB])) {
      queued.add(call);
      assertTrue(queued.size() * 64 * KIB <= BOUND, "More than the bound is queued");
    }

    neverRan(Status.OVERLOADED, call, "the client has no room", "maxHeldBytes");
    relay.thaw();
    queued.forEach(each -> assertEquals(64 * KIB, each.join()));
    assertEquals(queued.size(), clerk.log().size());
    assertEquals(64 * KIB, desk.weigh(new byte[64 * KIB]).join());
  }

  @Test
  void clientsQueueOfTinyCallsIsBoundedToo() throws IOException {
    SocketAddress mute = rig.closing(RawPeer.listen()).getLocalSocketAddress();
    Desk.Async desk =
        client(RpcClient.builder().address(mute).maxHeldBytes(MIB)).proxy(Desk.Async.class);

    CompletableFuture<String> call = desk.echo("");
    for (int queued = 0; !call.isDone(); queued++, call = desk.echo("")) {
      assertTrue(queued < MIB / 200, "A call's objects are not counted");
    }

    neverRan(Status.OVERLOADED, call);
  }
}
