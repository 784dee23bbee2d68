package org.writablerpc.client;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.MovableClock;

/** Under more load than it can take at once, a server keeps doing useful work. */
class OverloadTest extends DeskFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void atTenTimesTheLoadEveryCallThatStartsIsAnsweredInTime(boolean usersExecutor)
      throws IOException {
    ExecutorService executor = Executors.newSingleThreadExecutor();
    rig.closing(executor::shutdown);
    RpcServer.Builder builder = RpcServer.builder();
    RpcServer server =
        server(usersExecutor ? builder.executor(executor) : builder.maxBlockedHandlers(1));
    Desk.Async desk = RPC.withTimeout(desk(server.address()), ofSeconds(1));
    Map<String, CompletableFuture<String>> calls = new HashMap<>();

    for (int turn = 0; turn < 40; turn++) {
      for (int i = 0; i < 10; i++) {
        calls.put(turn + "-" + i, desk.hold(turn + "-" + i));
      }
      int served = turn;
      eventually("the next call starts", () -> clerk.log().size() > served);
      String key = clerk.log().get(turn);
      clock.settle();
      clock.advance(ofMillis(200));
      clerk.answer(key);
      // The server must first learn how long the handler takes.
      if (turn >= 15) {
        assertEquals(key, calls.get(key).join());
      }
    }
  }

  @Test
  void thirtyThousandCallsWithFifteenKilobyteRepliesAllSucceed() {
    RpcServer server =
        rig.start(RpcServer.builder().maxHeldBytes(64 * MIB).register(Desk.class, clerk));
    Desk.Async desk = rig.build(
            RpcClient.builder().address(server.address()).maxHeldBytes(64 * MIB))
        .proxy(Desk.Async.class);
    List<CompletableFuture<Integer>> calls = new ArrayList<>();

    for (int i = 0; i < 30_000; i++) {
      calls.add(desk.fetch(15_000).thenApply(reply -> reply.length));
    }

    calls.forEach(call -> assertEquals(15_000, call.join()));
  }

  interface Chain {
    byte[] fetch(int depth);
  }

  @Test
  void nestedCallsWithLargeRepliesDoNotWaitForEachOthersRoom() {
    CompletableFuture<Chain> self = new CompletableFuture<>();
    Chain handler = depth -> depth == 0 ? new byte[MIB] : self.join().fetch(depth - 1);
    self.complete(rig.client(
            rig.start(RpcServer.builder().maxHeldBytes(64 * MIB).register(Chain.class, handler)))
        .proxy(Chain.class));
    // From now on the server expects large replies, and has room to promise eight.
    self.join().fetch(0);

    assertEquals(MIB, self.join().fetch(20).length);
  }

  @Test
  void executorThatDropsTasksLeavesNothingCharged() throws IOException {
    AtomicInteger dropped = new AtomicInteger();
    RpcServer server = server(RpcServer.builder().executor(task -> dropped.incrementAndGet()));
    // Its clock stands still, so that the server's account of each call is the one that arrives.
    Desk.Async desk = client(RpcClient.builder().address(server.address()), new MovableClock())
        .proxy(Desk.Async.class);
    List<Future<?>> calls = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      calls.add(RPC.withTimeout(desk, ofSeconds(1)).weigh(new byte[8 * KIB]));
    }
    eventually("all are dropped", () -> dropped.get() == 100);

    clock.advance(ofSeconds(1));

    calls.forEach(call -> neverRan(Status.DEADLINE_EXCEEDED, call));
    eventually("nothing is held", () -> ServerSeams.heldBytes(server) == 0);
  }
}
