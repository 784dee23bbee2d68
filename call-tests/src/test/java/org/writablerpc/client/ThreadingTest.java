package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** User code may block anywhere, and holds up nobody else. */
class ThreadingTest {
  private static final int BLOCK = -1;
  private static final int INTERRUPT_SELF = -2;
  private static final int THROW_ERROR = -3;

  @RegisterExtension
  final Rig rig = new Rig();

  @ProtocolInfo(protocolName = "service")
  interface Service {
    /** Calls itself that many levels deep; a negative depth is one of the constants. */
    int descend(int depth);

    CompletableFuture<Integer> later(int key);

    String threadName();
  }

  /** The same protocol as a caller of futures sees it. */
  @ProtocolInfo(protocolName = "service")
  interface AsyncService {
    CompletableFuture<Integer> descend(int depth);
  }

  private final CountDownLatch release = new CountDownLatch(1);
  private final AtomicInteger blocked = new AtomicInteger();
  private final Map<Integer, CompletableFuture<Integer>> promised = new ConcurrentHashMap<>();
  private RpcClient client;
  private Service service;
  private AsyncService async;

  private final Service handler = new Service() {
    @Override
    public int descend(int depth) {
      assertFalse(Thread.currentThread().isInterrupted());
      if (depth == BLOCK) {
        blocked.incrementAndGet();
        await(release);
      } else if (depth == INTERRUPT_SELF) {
        Thread.currentThread().interrupt();
      } else if (depth == THROW_ERROR) {
        throw new StackOverflowError("on purpose");
      }
      return depth > 0 ? service.descend(depth - 1) + 1 : 0;
    }

    @Override
    public CompletableFuture<Integer> later(int key) {
      return promised.computeIfAbsent(key, unused -> new CompletableFuture<>());
    }

    @Override
    public String threadName() {
      return Thread.currentThread().getName();
    }
  };

  @BeforeEach
  void connect() {
    connect(RpcServer.builder());
  }

  private void connect(RpcServer.Builder builder) {
    RpcServer server = rig.start(builder.register(Service.class, handler));
    client = rig.client(server);
    service = client.proxy(Service.class);
    async = client.proxy(AsyncService.class);
    rig.closing(release::countDown);
  }

  private void runFast(int calls) {
    CompletableFuture<?>[] window = new CompletableFuture<?>[1000];
    for (int done = 0; done < calls; done += window.length) {
      for (int i = 0; i < window.length; i++) {
        window[i] = async.descend(0).thenAccept(depth -> assertEquals(0, depth));
      }
      CompletableFuture.allOf(window).join();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_000_000})
  void blockedHandlersHoldUpNobody(int fastCallsFirst) {
    runFast(fastCallsFirst);
    List<CompletableFuture<Integer>> stuck = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      stuck.add(async.descend(BLOCK));
    }

    eventually("all block at once", () -> blocked.get() == 50);
    assertEquals(0, service.descend(0));
    assertTrue(stuck.stream().noneMatch(Future::isDone));

    release.countDown();
    stuck.forEach(call -> assertEquals(0, call.join()));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_000_000})
  void handlerCallsItsOwnServerTwentyLevelsDeep(int fastCallsFirst) {
    runFast(fastCallsFirst);
    assertEquals(20, service.descend(20));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1_000_000})
  void continuationMayMakeABlockingCall(int fastCallsFirst) {
    runFast(fastCallsFirst);
    CompletableFuture<Integer> stuck = null;
    // A continuation added after completion would run on this thread and prove nothing.
    Thread test = Thread.currentThread();
    while (blocked.get() == 0) {
      CompletableFuture<Integer> attempt = async
          .descend(0)
          .thenApply(zero -> Thread.currentThread() == test ? -1 : service.descend(BLOCK));
      eventually("the continuation runs", () -> attempt.isDone() || blocked.get() == 1);
      stuck = attempt;
    }

    assertEquals(0, async.descend(0).join());
    assertEquals(3, service.descend(3));

    release.countDown();
    assertEquals(0, stuck.join());
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1, 30})
  void timedWaitForAStageEndsNoSoonerThanAskedAndLeavesTheCallOpen(int millis) throws Exception {
    CompletableFuture<Integer> doubled = service.later(7).thenApply(value -> 2 * value);
    long start = System.nanoTime();

    assertThrows(TimeoutException.class, () -> doubled.get(millis, TimeUnit.MILLISECONDS));

    assertTrue(System.nanoTime() - start >= TimeUnit.MILLISECONDS.toNanos(millis));
    eventually("the handler has the call", () -> promised.containsKey(7));
    promised.get(7).complete(21);
    assertEquals(42, doubled.get(Long.MAX_VALUE, TimeUnit.DAYS));
  }

  @Test
  void callsOnOneConnectionAreAnsweredInAnyOrder() {
    CompletableFuture<Integer> first = service.later(1);
    CompletableFuture<Integer> second = service.later(2);

    handler.later(2).complete(20);
    assertEquals(20, second.join());
    assertFalse(first.isDone());

    handler.later(1).complete(10);
    assertEquals(10, first.join());
  }

  interface Negator {
    long apply(long value);
  }

  @Test
  void manyCallersEachGetTheirOwnReply() throws Exception {
    Negator negate = rig.serve(Negator.class, value -> -value);
    List<Future<?>> callers = new ArrayList<>();
    for (long caller = 0; caller < 32; caller++) {
      long first = caller << 32;
      callers.add(Rig.inThread(() -> {
        for (long value = first; value < first + 2000; value++) {
          assertEquals(-value, negate.apply(value));
        }
      }));
    }
    for (Future<?> caller : callers) {
      caller.get();
    }
  }

  @Test
  void handlerThatInterruptsItselfOrThrowsAnErrorAffectsNoLaterCall() {
    runFast(5000);
    for (int i = 0; i < 3; i++) {
      assertEquals(0, service.descend(INTERRUPT_SELF));
      mayHaveRun(
          Status.APPLICATION_ERROR, () -> service.descend(THROW_ERROR), "StackOverflowError");
      assertEquals(0, service.descend(0));
    }
  }

  @Test
  void noMoreHandlersBlockThanTheLimitAndTheRestWait() {
    connect(RpcServer.builder().maxBlockedHandlers(4));
    List<CompletableFuture<Integer>> calls = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      calls.add(async.descend(BLOCK));
    }
    eventually("four block", () -> blocked.get() >= 4);
    // A refusal needs no handler, so it shows that the server has read all the calls before it.
    neverRan(Status.NO_SUCH_PROTOCOL, () -> client.proxy(Runnable.class).run());
    assertEquals(4, blocked.get());

    release.countDown();
    calls.forEach(call -> assertEquals(0, call.join()));
  }

  @Test
  void executorRunsEveryHandlerAndKeepsNoContext() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "mine"));
    rig.closing(pool::shutdown);
    connect(RpcServer.builder().executor(pool));

    for (int i = 0; i < 100; i++) {
      assertEquals("mine", service.threadName());
    }
    pool.submit(() -> assertThrows(IllegalStateException.class, RpcContext::current))
        .get();

    pool.shutdown();
    neverRan(Status.OVERLOADED, service::threadName, "executor");
  }
}
