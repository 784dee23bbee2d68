package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.security.Principal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.Deduplicated;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** What holds for any call holds for one with a stream. */
class StreamCallTest {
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
  void streamOutlivesTheClientsTimeoutButNotItsOwn() throws IOException {
    handlers.get = () -> source.endless(10);
    RpcClient client = rig.build(
        RpcClient.builder().address(rig.start(server()).address()).timeout(Duration.ofNanos(1)));
    try (Stream<Object> stream = client.proxy(Pipes.class).get()) {
      assertEquals(1000, stream.limit(1000).count());
    }

    Pipes.Source timed = new Pipes.Source();
    handlers.get = () -> timed.endless(10);
    Pipes pipes = rig.clientOnClock(rig.start(server()).address()).proxy(Pipes.class);
    Stream<Object> stream = RPC.withTimeout(pipes, Duration.ofHours(1)).get();
    rig.clock.advance(Duration.ofHours(1));
    mayHaveRun(Status.DEADLINE_EXCEEDED, () -> stream.forEach(item -> {}));
    rig.clock.advance(Duration.ofMillis(100)); // The server's own timer is given that long.
    await(timed.closed);
  }

  @Test
  void sourceRunsInTheContextOfItsCall() throws IOException {
    handlers.get = () -> Stream.of("k").map(name -> RpcContext.current().header(name));
    assertEquals(List.of("v"), RPC.withHeader(connect(server()), "k", "v").get().toList());
  }

  @Test
  void closingAStreamCancelsTheNestedOneBehindIt() throws IOException {
    handlers.get = () -> source.endless(10);
    Pipes.Handlers front = new Pipes.Handlers();
    front.get = connect(server())::get;
    try (Stream<Object> stream = rig.serve(Pipes.class, front).get()) {
      assertEquals(50_000, stream.limit(50_000).count());
    }
    await(source.closed);
  }

  private static Interceptor appending(String mark) {
    return call ->
        call.proceed().thenApply(result -> ((Stream<?>) result).map(item -> item + mark));
  }

  @Test
  void interceptorsOnBothSidesMayWrapTheStream() throws IOException {
    handlers.get = () -> source.of(Stream.of("a", "b"));
    RpcServer server = rig.start(server().intercept(appending("s")));
    RpcClient client =
        rig.build(RpcClient.builder().address(server.address()).intercept(appending("c")));
    assertEquals(List.of("asc", "bsc"), client.proxy(Pipes.class).get().toList());
    await(source.closed);
  }

  @Test
  void streamThatAnInterceptorDropsIsClosed() {
    handlers.get = () -> source.endless(10);
    Pipes pipes = connect(server()
        .intercept(call -> call.proceed().thenApply(result -> {
          throw new IllegalStateException("second thoughts");
        })));
    assertThrows(IllegalStateException.class, pipes::get);
    await(source.closed);
  }

  @Test
  void streamThatAHandlerReturnsAfterItsCallHasFailedIsClosed() {
    CountDownLatch entered = new CountDownLatch(1);
    CountDownLatch failed = new CountDownLatch(1);
    handlers.get = () -> {
      entered.countDown();
      await(failed);
      return source.endless(10);
    };
    Pipes pipes = connect(server().intercept(call -> {
      Future<?> unused = Rig.inThread(() -> call.proceed().join());
      await(entered);
      throw new IllegalStateException("too slow");
    }));
    assertThrows(IllegalStateException.class, pipes::get);
    failed.countDown();
    await(source.closed);
  }

  private Pipes interceptedOnClient(Interceptor interceptor) {
    return rig.build(
            RpcClient.builder().address(rig.start(server()).address()).intercept(interceptor))
        .proxy(Pipes.class);
  }

  @Test
  void argumentThatAnInterceptorNeverSendsIsClosed() {
    Pipes pipes = interceptedOnClient(call -> CompletableFuture.completedFuture("cached"));
    assertEquals("cached", pipes.put(source.endless(10)));
    await(source.closed);
  }

  @Test
  void interceptorCannotSendAStreamTwice() {
    Pipes pipes = interceptedOnClient(call -> call.proceed().thenCompose(first -> call.proceed()));
    assertMentions(
        assertThrows(IllegalStateException.class, () -> pipes.put(Stream.of(1))).getMessage(),
        "only once");
  }

  @Test
  void unauthorizedUploadSendsNoItem() {
    Principal guest = () -> "guest";
    RpcServer server = rig.start(server()
        .authenticate(token -> Optional.of(guest))
        .authorize((who, method) -> method.getName().equals("ping")));
    Pipes pipes = rig.build(RpcClient.builder().address(server.address()).token(() -> "t"))
        .proxy(Pipes.class);
    neverRan(Status.PERMISSION_DENIED, () -> pipes.put(source.endless(10)));
    await(source.closed);
    assertEquals(0, source.made.get());
  }

  @Test
  void drainLetsAStreamFinish() throws Exception {
    RpcServer server = rig.start(server());
    Pipes pipes = rig.client(server).proxy(Pipes.class);
    Stream<Object> stream = pipes.pipe(source.endless(1000).limit(20_000));
    source.awaitHeld();
    Future<?> closed = Rig.inThread(server::close);
    eventually("the server takes no calls", () -> {
      try {
        return pipes.ping() != 1;
      } catch (RpcException e) {
        return true;
      }
    });
    assertEquals(20_000, stream.count());
    closed.get();
  }

  @Test
  void streamThatOutlastsTheDrainIsCut() throws IOException {
    handlers.get = () -> source.endless(1000);
    RpcServer server = rig.start(server().drainTimeout(Duration.ZERO));
    Stream<Object> stream = rig.client(server).proxy(Pipes.class).get();
    server.close();
    mayHaveRun(Status.UNAVAILABLE, stream::count);
    await(source.closed);
  }

  @Test
  void executorRunsTheHandlerButNotItsStream() throws IOException {
    ExecutorService one = Executors.newSingleThreadExecutor();
    rig.closing(one::shutdown);
    handlers.get = () -> source.endless(1000);
    Pipes pipes = connect(server().executor(one));
    rig.closing(pipes.get());
    source.awaitHeld();
    assertEquals(2L, pipes.put(Stream.of(1, 2)));
  }

  @Test
  @SuppressWarnings("UnusedMethod") // Only inspected.
  void signatureThatCannotStreamIsRefusedWithItsCause() {
    interface NotLast {
      void put(Stream<String> items, int count);
    }
    interface InFuture {
      CompletableFuture<Stream<String>> get();
    }
    interface Stored {
      @Deduplicated
      Stream<String> get();
    }
    interface Unsendable {
      Stream<Thread> get();
    }
    RpcClient client = rig.client(rig.start(server()));
    Map.of(
            NotLast.class, "last parameter",
            InFuture.class, "Flow.Publisher",
            Stored.class, "@Deduplicated",
            Unsendable.class, "Thread")
        .forEach((type, cause) -> assertMentions(
            assertThrows(IllegalArgumentException.class, () -> client.proxy(type))
                .getMessage(),
            type.getSimpleName(),
            cause));
  }

  @Test
  void callerThatExpectsAWholeValueIsToldOfTheStream() {
    @ProtocolInfo(protocolName = "Pipes")
    interface Whole {
      List<Object> get();
    }
    Whole whole = rig.client(rig.start(server())).proxy(Whole.class);
    neverRan(Status.NO_SUCH_METHOD, whole::get, "get():stream");
  }
}
