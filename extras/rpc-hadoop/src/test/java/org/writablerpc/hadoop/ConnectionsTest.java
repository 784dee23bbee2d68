package org.writablerpc.hadoop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.hadoop.Failures.mayHaveRun;
import static org.writablerpc.hadoop.Failures.neverRan;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.StandbyException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.client.ClientOnClock;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.Deduplicated;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerOnClock;

/** A connection's life on a wire that has no pongs, no deadlines and no closing notice. */
class ConnectionsTest {
  @AutoClose
  private final Rig rig = new Rig();

  private final SkippingClock clock = new SkippingClock();
  private final Semaphore started = new Semaphore(0);
  private final CompletableFuture<Void> release = new CompletableFuture<>();

  private final Depot slow = new SimpleDepot() {
    @Override
    public void nothing() {
      started.release();
      release.join();
    }
  };

  @AfterEach
  void releaseHandlers() {
    release.complete(null);
  }

  private RpcServer.Builder server() {
    return RpcServer.builder().wire(new HadoopIpc()).register(Depot.class, slow);
  }

  private Future<?> startSlowCall(Depot depot) throws InterruptedException {
    FutureTask<?> call = new FutureTask<>(() -> {
      depot.nothing();
      return null;
    });
    new Thread(call).start();
    started.acquire();
    return call;
  }

  @Test
  void onePortServesBothWires() throws IOException {
    InetSocketAddress address = rig.start(server()).address();

    assertEquals(
        3, rig.connect(Pairing.HADOOP_TO_US, Depot.class, address, null).add(1, 2));
    assertEquals(
        3, rig.connect(Pairing.US_TO_US_NATIVELY, Depot.class, address, null).add(1, 2));
  }

  @Test
  void closingAnswersOpenCallsAndSendsNewOnesElsewhere() throws Exception {
    RpcServer server = rig.start(server());
    Depot depot = rig.connect(Pairing.HADOOP_TO_US, Depot.class, server.address(), null);
    Future<?> open = startSlowCall(depot);

    Thread closer = new Thread(server::close);
    closer.start();
    RemoteException refusal = assertThrows(RemoteException.class, () -> {
      for (int i = 0; i < 100_000; i++) {
        depot.add(1, 2);
      }
    });
    release.complete(null);

    assertInstanceOf(StandbyException.class, refusal.unwrapRemoteException());
    assertNull(open.get());
    closer.join(5000); // An idle Hadoop client would hold on for ten seconds.
    assertFalse(closer.isAlive());
  }

  @Test
  void hadoopClientThatWaitsInSilenceIsNotDropped() throws Exception {
    RpcServer server =
        rig.start(ServerOnClock.set(server().deadPeerTimeout(Duration.ofMillis(100)), clock));
    Future<?> call =
        startSlowCall(rig.connect(Pairing.HADOOP_TO_US, Depot.class, server.address(), null));

    clock.skip(Duration.ofMillis(400), ServerOnClock.loopsOf(server));
    release.complete(null);

    assertNull(call.get());
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_HADOOP", "US_TO_US"})
  void silentServerKeepsItsOpenCallsAndStillGetsNewOnes(Pairing pairing) throws Exception {
    InetSocketAddress address = rig.serve(pairing, Depot.class, slow, null);
    RpcClient client = rig.build(ClientOnClock.set(
        RpcClient.builder()
            .address(address)
            .wire(new HadoopIpc())
            .deadPeerTimeout(Duration.ofMillis(100)),
        clock));
    Depot depot = client.proxy(Depot.class);
    Future<?> call = startSlowCall(depot);

    clock.skip(Duration.ofMillis(400), ClientOnClock.loopsOf(client));
    assertEquals(3, depot.add(1, 2));
    release.complete(null);

    assertNull(call.get());
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_HADOOP", "US_TO_US"})
  void lateCallIsASocketTimeoutThatMayHaveRun(Pairing pairing) throws IOException {
    Depot depot =
        rig.connect(pairing, Depot.class, rig.serve(pairing, Depot.class, slow, null), null);
    depot.add(1, 2);
    Depot hasty = org.writablerpc.client.RPC.withTimeout(depot, Duration.ofMillis(300));

    SocketTimeoutException late = assertThrows(SocketTimeoutException.class, hasty::nothing);
    release.complete(null);

    assertTrue(((RpcException) late.getCause()).mayHaveRun());
    assertEquals(3, depot.add(1, 2));
  }

  @org.writablerpc.core.ProtocolInfo(protocolName = "depot", protocolVersion = 3)
  interface AsyncDepot {
    CompletableFuture<Void> nothing();
  }

  @Test
  void hadoopsFullQueueClearsOnlyTheCallThatItRefused() throws Exception {
    rig.conf.setBoolean("ipc.0.backoff.enable", true);
    rig.conf.setInt("ipc.server.handler.queue.size", 1);
    InetSocketAddress address = rig.serve(Pairing.US_TO_HADOOP, Depot.class, slow, null);
    AsyncDepot depot = rig.build(
            RpcClient.builder().address(address).wire(new HadoopIpc()).maxAttempts(1))
        .proxy(AsyncDepot.class);
    List<CompletableFuture<Void>> accepted = new ArrayList<>();
    for (int i = 0; i < 2 * Rig.HANDLERS; i++) {
      accepted.add(depot.nothing());
      started.acquire(i < Rig.HANDLERS ? 1 : 0);
    }

    neverRan(Status.OVERLOADED, () -> await(depot.nothing()));
    accepted.forEach(call -> mayHaveRun(Status.UNAVAILABLE, () -> await(call)));
  }

  private static void await(CompletableFuture<?> call) throws Throwable {
    try {
      call.join();
    } catch (CompletionException e) {
      throw e.getCause();
    }
  }

  @org.writablerpc.core.ProtocolInfo(protocolName = "depot", protocolVersion = 3)
  interface CarefulDepot {
    @Deduplicated
    void nothing();
  }

  @Test
  void deduplicatedCallIsNotResentOnAWireThatCannotRecognizeIt() throws Exception {
    RpcServer server = rig.start(server());
    try (ServerSocket front = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      CarefulDepot depot = rig.build(
              RpcClient.builder().address(front.getLocalSocketAddress()).wire(new HadoopIpc()))
          .proxy(CarefulDepot.class);
      CompletableFuture<Void> call =
          CompletableFuture.runAsync(depot::nothing, task -> new Thread(task).start());
      // A resend would wait, unanswered, in the backlog until its deadline.
      try (Socket from = front.accept();
          Socket to = new Socket(server.address().getAddress(), server.address().getPort())) {
        pass(from, to);
        pass(to, from);
        started.acquire();
      }

      mayHaveRun(Status.UNAVAILABLE, () -> await(call));
    }
  }

  private static void pass(Socket from, Socket to) {
    new Thread(new FutureTask<>(() -> from.getInputStream().transferTo(to.getOutputStream())))
        .start();
  }

  @Test
  void callerContextOfHadoopsClientIsAHeader() throws IOException {
    CallerContext.setCurrent(new CallerContext.Builder("query 7").build());
    try {
      assertEquals("query 7", rig.depot(Pairing.HADOOP_TO_US).callerContext());
    } finally {
      CallerContext.setCurrent(null);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"US_TO_HADOOP", "US_TO_US"})
  void headerIsTheCallerContextAndOthersDoNoHarm(Pairing pairing) throws IOException {
    Depot depot =
        org.writablerpc.client.RPC.withHeader(rig.depot(pairing), "trace", "x".repeat(300));

    assertEquals(
        "query 7",
        org.writablerpc
            .client
            .RPC
            .withHeader(depot, HadoopIpc.CALLER_CONTEXT, "query 7")
            .callerContext());
  }
}
