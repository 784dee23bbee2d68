package org.writablerpc.client;

import static java.time.Duration.ofHours;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.RawPeer;
import org.writablerpc.testing.Relay;

/** Closing a server loses no call that it accepted, and says of the others that they never ran. */
class DrainTest extends DeskFixture {
  /** Begins to close the server, and returns when its port refuses connections. */
  private Future<?> beginClosing(RpcServer server) {
    Future<?> closed = inThread(server::close);
    eventually("the port refuses", () -> {
      try {
        RawPeer.connect(server.address()).close();
        return false;
      } catch (IOException refused) {
        return true;
      }
    });
    // The notices follow on a timer.
    clock.advance(ofMillis(10));
    clock.advance(ofMillis(10));
    return closed;
  }

  @Test
  void closeAnswersRunningAndQueuedCallsAndRefusesNewOnes() throws Exception {
    RpcServer server = server(RpcServer.builder().maxBlockedHandlers(1));
    Desk.Async desk = desk(server.address());
    CompletableFuture<String> pending = desk.promise("pending");
    clerk.arrival("pending");
    CompletableFuture<String> running = desk.hold("running");
    RpcContext context = clerk.arrival("running");
    CompletableFuture<String> queued = desk.echo("queued");
    clock.settle();
    Future<?> joined = inThread(() -> {
      server.join();
      return null;
    });

    Future<?> closed = beginClosing(server);

    neverRan(Status.UNAVAILABLE, desk.echo("late"));
    assertFalse(closed.isDone() || joined.isDone() || context.isCancelled());
    clerk.answerAll();
    assertEquals(
        "pending running queued", pending.join() + " " + running.join() + " " + queued.join());
    closed.get();
    joined.get();
    assertEquals(List.of("pending", "running", "queued"), clerk.log());
  }

  @Test
  void closeWithIdleClientsNeedsNoTime() throws Exception {
    RpcServer server = server();
    assertServes(desk(server.address()));
    RawPeer ungreeted = rawClient(server);

    beginClosing(server).get();

    assertEquals("", ungreeted.readToEnd());
  }

  @Test
  void serverTellsTheClientAndHalfClosesOnlyAfterItsAnswers() throws Exception {
    RpcServer server = server();
    RawPeer client = rawClient(server).greet();
    Future<?> closed = beginClosing(server);
    client.expect(Frames.CLOSING);

    client.send(rawCall(1, "echo", "crossing"), Frames.signal(Frames.CLOSING_SEEN, 0));

    assertEquals(1, client.expect(Frames.RESULT).id());
    assertEquals("", client.readToEnd());
    assertFalse(closed.isDone());
    client.close();
    closed.get();
  }

  @Test
  void largeReplyToASlowReaderArrivesWhole() throws Exception {
    RpcServer server = server();
    Relay relay = relayTo(server);
    Desk.Async desk = desk(relay.address());
    assertServes(desk);
    relay.replies.freeze();
    CompletableFuture<byte[]> call = desk.fetch(24 * MIB);
    eventually("the reply is waiting", () -> ServerSeams.heldBytes(server) >= 24 * MIB);

    Future<?> closed = beginClosing(server);
    relay.thaw();

    assertEquals(24 * MIB, call.join().length);
    closed.get();
  }

  @Test
  void callsStillOpenAfterThirtySecondsAreCancelledTruthfully() throws Exception {
    RpcServer server = server(RpcServer.builder().maxBlockedHandlers(1));
    Desk.Async desk = RPC.withTimeout(desk(server.address()), ofHours(1));
    Future<?> running = desk.hold("running");
    RpcContext context = clerk.arrival("running");
    Future<?> queued = desk.echo("queued");
    clock.settle();
    Future<?> closed = beginClosing(server);

    clock.advanceUntil(context::isCancelled, ofSeconds(29));
    assertFalse(context.isCancelled());
    clock.advance(ofSeconds(1));

    closed.get();
    assertTrue(context.isCancelled());
    mayHaveRun(Status.UNAVAILABLE, running, "the server closed");
    neverRan(Status.UNAVAILABLE, queued);
    assertEquals(List.of("running"), clerk.log());
  }

  @Test
  void frozenClientCannotHoldTheCloseUp() throws Exception {
    RpcServer server = server();
    rawClient(server).greet();
    Future<?> closed = beginClosing(server);

    clock.advanceUntil(() -> false, ofSeconds(20));

    closed.get();
  }

  @Test
  void interruptEndsTheDrainAndStaysSet() throws Exception {
    RpcServer server = server();
    Future<?> call = desk(server.address()).hold("running");
    clerk.arrival("running");
    CompletableFuture<Thread> closer = new CompletableFuture<>();
    Future<Boolean> flag = inThread(() -> {
      closer.complete(Thread.currentThread());
      server.close();
      return Thread.currentThread().isInterrupted();
    });
    eventually("close waits", () -> closer.join().getState() == Thread.State.WAITING);

    closer.join().interrupt();

    eventually("close returns", () -> {
      clock.advance(ofMillis(1));
      return flag.isDone();
    });
    assertTrue(flag.get());
    mayHaveRun(Status.UNAVAILABLE, call);
  }

  interface Switch {
    String turnOff();
  }

  @Test
  void handlerMayCloseItsOwnServerAndIsStillAnswered() throws Exception {
    CompletableFuture<RpcServer> server = new CompletableFuture<>();
    server.complete(rig.start(RpcServer.builder().register(Switch.class, () -> {
      server.join().close();
      return "off";
    })));

    assertEquals("off", rig.client(server.join()).proxy(Switch.class).turnOff());

    server.join().join();
  }

  @Test
  void underLoadEveryCallEitherSucceedsOrNeverRan() throws Exception {
    for (int round = 0; round < 10; round++) {
      Clerk witness = new Clerk();
      RpcServer server = rig.start(RpcServer.builder().register(Desk.class, witness));
      Desk desk = rig.client(server).proxy(Desk.class);
      Set<String> answered = ConcurrentHashMap.newKeySet();
      List<Future<?>> callers = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        String name = i + "-";
        callers.add(inThread(() -> {
          for (int call = 0; ; call++) {
            answered.add(desk.echo(name + call));
          }
        }));
      }
      eventually("calls flow", () -> answered.size() > 50);

      server.close();

      callers.forEach(caller -> neverRan(Status.UNAVAILABLE, caller));
      assertEquals(answered, Set.copyOf(witness.log()));
      assertEquals(answered.size(), witness.log().size());
    }
  }
}
