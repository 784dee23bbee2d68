package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;

import java.io.IOException;
import java.security.Principal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.Deduplicated;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Relay;

class DeduplicationTest {
  /** The store gets an eighth of it, and keeps no reply over a quarter of that. */
  private static final int SMALL_MEMORY = 64 * 1024;

  public interface Counter {
    @Deduplicated
    int increment();

    /** Increments, and replies with this many bytes once the gate is open. */
    @Deduplicated
    CompletableFuture<byte[]> slowly(int replyBytes);

    boolean isAlive();
  }

  @RegisterExtension
  final Rig rig = new Rig();

  private final AtomicInteger count = new AtomicInteger();
  private final AtomicInteger cancellations = new AtomicInteger();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  private RpcServer server;
  private Relay relay;

  @Test
  void tenThousandIncrementsRunOnceEachWhileTheConnectionIsCutAtRandom() throws Exception {
    server = rig.start(builder());
    Counter counter = connect(RpcClient.builder());
    Set<Integer> replies = ConcurrentHashMap.newKeySet();
    List<? extends Future<?>> callers = Stream.generate(() -> Rig.inThread(() -> {
          for (int i = 0; i < 1250; i++) {
            assertTrue(replies.add(counter.increment()));
          }
        }))
        .limit(8)
        .toList();

    Random random = new Random(8);
    while (!callers.stream().allMatch(Future::isDone)) {
      // Stopping at a chosen byte puts the cut inside greetings, requests and replies alike.
      Relay.Flow flow = random.nextBoolean() ? relay.requests : relay.replies;
      int bytes = random.nextInt(flow == relay.requests ? 12_000 : 2000);
      long stop = flow.passed() + bytes;
      flow.freezeAfter(bytes);
      while (flow.passed() < stop && !callers.stream().allMatch(Future::isDone)) {
        LockSupport.parkNanos(100_000);
      }
      relay.cut();
      flow.thaw();
    }

    for (Future<?> caller : callers) {
      caller.get();
    }
    assertEquals(10_000, replies.size());
    assertEquals(10_000, count.get());
    assertTrue(relay.connectionsMade() > 20, relay.connectionsMade() + " connections");
  }

  @Test
  void aResendJoinsTheCallThatIsStillRunning() {
    Counter counter = serve(builder());
    CompletableFuture<byte[]> call = running(counter, 3);

    cutAndAwaitResend(counter);
    gate.complete(null);

    assertEquals(3, call.join().length);
    assertEquals(1, count.get());
    assertEquals(0, cancellations.get());
  }

  @Test
  void aResendGetsTheStoredReply() {
    CompletableFuture<byte[]> call = answeredUnheard(serve(builder()), 3);

    reconnect();

    assertEquals(3, call.join().length);
    assertEquals(1, count.get());
  }

  @Test
  void aResendGetsTheStoredException() {
    CompletableFuture<byte[]> call = running(serve(builder()), 3);
    relay.replies.freeze();
    try (CapturedLog ignored = new CapturedLog()) {
      gate.completeExceptionally(new IllegalStateException("overdrawn"));
    }

    reconnect();

    Throwable thrown = assertThrows(ExecutionException.class, call::get).getCause();
    assertTrue(thrown.getMessage().contains("overdrawn"), thrown.toString());
    assertEquals(1, count.get());
  }

  @Test
  void aCallThatNeverArrivedRunsWhenItIsResent() {
    Counter counter = serve(builder());
    gate.complete(null);
    long passed = relay.requests.passed();
    relay.requests.freezeAfter(1);
    CompletableFuture<byte[]> call = counter.slowly(3);
    eventually("the call leaves", () -> relay.requests.passed() > passed);

    reconnect();

    assertEquals(3, call.join().length);
    assertEquals(1, count.get());
  }

  @Test
  void cancellingAResentCallReachesItsHandler() {
    Counter counter = serve(builder());
    CompletableFuture<byte[]> call = running(counter, 3);
    cutAndAwaitResend(counter);

    call.cancel(false);

    eventually("the handler is told", () -> cancellations.get() == 1);
  }

  @Test
  void aCallWithoutAConnectionIsCancelledAtItsDeadline() throws IOException {
    server = rig.startOnClock(builder());
    leaveACallWithoutAConnection();
    assertEquals(0, cancellations.get());

    rig.clock.advance(Duration.ofSeconds(30));

    eventually("the handler is told", () -> cancellations.get() == 1);
  }

  @Test
  void closingTheClientCancelsItsCall() {
    server = rig.start(builder());
    RpcClient client = rig.client(server);
    Future<?> call = running(client.proxy(Counter.class), 3);

    client.close();

    mayHaveRun(Status.CANCELLED, call, "closed");
    eventually("the handler is told", () -> cancellations.get() == 1);
  }

  @Test
  void closingTheServerWaitsForACallWithoutAConnection() throws Exception {
    server = rig.start(builder());
    leaveACallWithoutAConnection();

    Future<?> closing = Rig.inThread(server::close);

    assertThrows(TimeoutException.class, () -> closing.get(100, TimeUnit.MILLISECONDS));
    gate.complete(null);
    closing.get();
    assertEquals(0, cancellations.get());
  }

  @Test
  void theEndOfTheDrainCancelsACallWithoutAConnection() throws IOException {
    server = rig.start(builder().drainTimeout(Duration.ofMillis(1)));
    leaveACallWithoutAConnection();

    server.close();

    eventually("the handler is told", () -> cancellations.get() == 1);
  }

  private void leaveACallWithoutAConnection() throws IOException {
    relay = rig.closing(new Relay(server.address()));
    Future<?> call = running(rig.client(relay.address()).proxy(Counter.class), 3);
    relay.close();
    mayHaveRun(Status.UNAVAILABLE, call, "the connection was lost, and cannot connect");
    eventually("the server notices", () -> ServerSeams.connections(server) == 0);
  }

  @Test
  void aRestartedServerDoesNotGetTheCall() {
    Counter counter = serve(builder());
    Future<?> call = answeredUnheard(counter, 3);
    relay.redirect(rig.start(builder()).address());

    reconnect();

    mayHaveRun(Status.UNAVAILABLE, call, "the server has restarted");
    assertEquals(2, counter.increment());
  }

  @Test
  void noOtherServerGetsTheCall() throws IOException {
    serve(builder());
    Relay other = rig.closing(new Relay(rig.start(builder()).address()));
    other.freeze();
    Counter counter = rig.build(RpcClient.builder().address(relay.address(), other.address()))
        .proxy(Counter.class);
    Future<?> call = running(counter, 3);
    other.thaw();

    relay.close();

    mayHaveRun(Status.UNAVAILABLE, call, "the connection was lost");
    assertEquals(2, counter.increment());
    gate.complete(null);
  }

  @Test
  void aReplyTooLargeToStoreStillReachesAResendThatWaitsForIt() {
    Counter counter = serve(builder().maxHeldBytes(SMALL_MEMORY));
    CompletableFuture<byte[]> call = running(counter, 3000);

    cutAndAwaitResend(counter);
    gate.complete(null);

    assertEquals(3000, call.join().length);
  }

  @Test
  void butNotOneThatComesLater() {
    Future<?> call = answeredUnheard(serve(builder().maxHeldBytes(SMALL_MEMORY)), 3000);

    reconnect();

    assertForgotten(call);
    assertEquals(1, count.get());
  }

  @Test
  void aCallWhoseReplyWasPushedOutIsNotRunAgain() {
    Future<?> call = answeredUnheard(serve(builder().maxHeldBytes(SMALL_MEMORY)), 3);
    callFromNewClients(5, 1900);

    reconnect();

    assertForgotten(call);
    assertEquals(1 + 5, count.get());
  }

  @Test
  void norIsOneWhoseWholeClientWasPushedOut() {
    Counter counter = serve(builder().maxHeldBytes(SMALL_MEMORY));
    Future<?> call = answeredUnheard(counter, 3);
    callFromNewClients(30, 100);

    reconnect();

    assertForgotten(call);
    assertEquals(1 + 30 + 1, counter.increment());
  }

  @Test
  void norIsOneThatComesBackUnderAnotherName() {
    AtomicInteger names = new AtomicInteger();
    server = rig.start(builder().authenticate(token -> {
      String name = "caller " + names.incrementAndGet();
      return Optional.<Principal>of(() -> name);
    }));
    Future<?> call = answeredUnheard(connect(RpcClient.builder().token(() -> "secret")), 3);

    reconnect();

    assertForgotten(call);
    assertEquals(1, count.get());
  }

  @Test
  void clientsDoNotShareSequenceNumbers() {
    Counter first = serve(builder());
    Counter second = rig.client(server).proxy(Counter.class);

    assertEquals(List.of(1, 2), List.of(first.increment(), second.increment()));
  }

  private RpcServer.Builder builder() {
    return RpcServer.builder().register(Counter.class, new Counter() {
      @Override
      public int increment() {
        return count.incrementAndGet();
      }

      @Override
      public CompletableFuture<byte[]> slowly(int replyBytes) {
        RpcContext.current().onCancel(cancellations::incrementAndGet);
        count.incrementAndGet();
        return gate.thenApply(open -> new byte[replyBytes]);
      }

      @Override
      public boolean isAlive() {
        return true;
      }
    });
  }

  private Counter serve(RpcServer.Builder builder) {
    // One thread serves the calls in order, so an answer shows that the earlier ones have started.
    ExecutorService inOrder = Executors.newSingleThreadExecutor();
    rig.closing(inOrder::shutdown);
    server = rig.start(builder.executor(inOrder));
    return connect(RpcClient.builder());
  }

  private Counter connect(RpcClient.Builder builder) {
    try {
      relay = rig.closing(new Relay(server.address()));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    Counter counter = rig.build(builder.address(relay.address())).proxy(Counter.class);
    assertTrue(counter.isAlive());
    return counter;
  }

  private CompletableFuture<byte[]> running(Counter counter, int replyBytes) {
    CompletableFuture<byte[]> call = counter.slowly(replyBytes);
    eventually("the call runs", () -> count.get() == 1);
    assertTrue(counter.isAlive());
    return call;
  }

  /** A call that the server has answered into a network that passes nothing. */
  private CompletableFuture<byte[]> answeredUnheard(Counter counter, int replyBytes) {
    CompletableFuture<byte[]> call = running(counter, replyBytes);
    long passed = relay.replies.passed();
    relay.replies.freezeAfter(1);
    gate.complete(null);
    eventually("the server answers", () -> relay.replies.passed() > passed);
    assertFalse(call.isDone());
    return call;
  }

  private void reconnect() {
    relay.cut();
    relay.thaw();
  }

  private void cutAndAwaitResend(Counter counter) {
    int made = relay.connectionsMade();
    relay.cut();
    eventually("the client connects again", () -> relay.connectionsMade() > made);
    assertTrue(counter.isAlive());
  }

  private void callFromNewClients(int clients, int replyBytes) {
    for (int i = 0; i < clients; i++) {
      rig.client(server).proxy(Counter.class).slowly(replyBytes).join();
    }
  }

  private static void assertForgotten(Future<?> call) {
    mayHaveRun(Status.UNAVAILABLE, call, "no longer has the reply");
  }
}
