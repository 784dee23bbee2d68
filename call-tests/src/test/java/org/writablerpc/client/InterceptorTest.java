package org.writablerpc.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.Invocation;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** Interceptors, headers and the handler's context. */
class InterceptorTest {
  @RegisterExtension
  final Rig rig = new Rig();

  interface Desk {
    String header(String name);

    CompletableFuture<String> headerLater(String name);

    CompletableFuture<Void> never();

    String caller();
  }

  private final List<String> events = new CopyOnWriteArrayList<>();
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch cancelled = new CountDownLatch(1);

  private final Desk handler = new Desk() {
    @Override
    public String header(String name) {
      events.add("handler");
      return RpcContext.current().header(name);
    }

    @Override
    public CompletableFuture<String> headerLater(String name) {
      events.add("handler");
      RpcContext context = RpcContext.current();
      return CompletableFuture.supplyAsync(() -> context.header(name));
    }

    @Override
    public CompletableFuture<Void> never() {
      RpcContext.current().onCancel(cancelled::countDown);
      started.countDown();
      return new CompletableFuture<>();
    }

    @Override
    public String caller() {
      return ((InetSocketAddress) RpcContext.current().remoteAddress()).getHostString();
    }
  };

  private Desk desk(List<Interceptor> onClient, List<Interceptor> onServer) {
    RpcServer.Builder server = RpcServer.builder().register(Desk.class, handler);
    onServer.forEach(server::intercept);
    RpcClient.Builder client = RpcClient.builder().address(rig.start(server).address());
    onClient.forEach(client::intercept);
    return rig.build(client).proxy(Desk.class);
  }

  private Interceptor noting(String name) {
    return call -> {
      String side = call.isServerSide() ? "server " : "client ";
      events.add(side + name + call.arguments());
      return call.proceed().whenComplete((result, failure) -> events.add(name + "=" + result));
    };
  }

  @Test
  void firstInterceptorIsOutermostOnBothSidesForBothKindsOfCall() {
    Desk desk = RPC.withHeader(
        desk(List.of(noting("a"), noting("b")), List.of(noting("c"), noting("d"))), "k", "v");
    List<String> expected = List.of(
        "client a[k]",
        "client b[k]",
        "server c[k]",
        "server d[k]",
        "handler",
        "d=v",
        "c=v",
        "b=v",
        "a=v");

    assertEquals("v", desk.header("k"));
    assertEquals(expected, events);

    events.clear();
    assertEquals("v", desk.headerLater("k").join());
    assertEquals(expected, events);
  }

  @Test
  void headersPassFromViewThroughInterceptorsToHandler() {
    Interceptor appending = call -> call.withHeader(
            "path", call.header("path") + "+" + call.method().getName())
        .proceed();
    Desk desk = desk(List.of(appending), List.of(appending));

    assertEquals("é\n+header+header", RPC.withHeader(desk, "path", "é\n").header("path"));
    assertNull(desk.header("Path"));
  }

  @Test
  void viewLeavesItsProxyUnchanged() {
    Desk desk = desk(List.of(), List.of());
    assertEquals("v", RPC.withHeader(desk, "k", "v").header("k"));
    assertNull(desk.header("k"));
  }

  @Test
  void oversizedHeadersFailTheirCall() {
    Desk desk = desk(List.of(), List.of());
    neverRan(
        Status.TOO_LARGE, () -> RPC.withHeader(desk, "k", "v".repeat(70_000)).header("k"), "65536");
  }

  @Test
  void serverInterceptorRefusesWithItsOwnStatus() {
    Desk desk = desk(List.of(), List.of(call -> {
      throw new RpcException(Status.PERMISSION_DENIED, "not today");
    }));
    neverRan(Status.PERMISSION_DENIED, () -> desk.header("k"), "Desk.header", "not today");
    assertEquals(List.of(), events);
  }

  @Test
  void refusalAfterTheHandlerRanDoesNotClaimThatItNeverRan() {
    Desk desk = desk(
        List.of(),
        List.of(call -> call.proceed().thenRun(() -> {
          throw new RpcException(Status.UNAVAILABLE, "too late");
        })));
    mayHaveRun(Status.UNAVAILABLE, () -> desk.header("k"), "too late");
  }

  @Test
  void interceptorMayAnswerByItself() {
    Desk desk = desk(List.of(call -> completedFuture("cached")), List.of());
    assertEquals("cached", desk.header("k"));
    assertEquals("cached", desk.headerLater("k").join());
    assertEquals(List.of(), events);
  }

  @Test
  void interceptorMayProceedOnAnotherThread() {
    // Not the common pool, whose only thread the client's blocking call may take from the server.
    Executor newThread = task -> new Thread(task).start();
    Interceptor hopping =
        call -> completedFuture(call).thenComposeAsync(Invocation::proceed, newThread);
    Desk desk = desk(List.of(hopping), List.of(hopping));
    assertEquals("v", RPC.withHeader(desk, "k", "v").header("k"));
  }

  @Test
  void clientInterceptorsExceptionReachesTheCallerAsItIs() {
    IllegalStateException mine = new IllegalStateException();
    Desk desk = desk(
        List.of(call -> {
          throw mine;
        }),
        List.of());
    assertSame(mine, assertThrows(IllegalStateException.class, () -> desk.header("k")));
  }

  @Test
  void cancellingPassesThroughInterceptors() {
    CompletableFuture<Void> call =
        desk(List.of(noting("a")), List.of(noting("b"))).never();
    await(started);
    assertTrue(call.cancel(false));
    await(cancelled);
  }

  @Test
  void callThatAnInterceptorKeepsStillEndsAtItsDeadline() {
    Desk desk = RPC.withTimeout(
        desk(List.of(call -> new CompletableFuture<>()), List.of()), Duration.ofMillis(1));
    neverRan(Status.DEADLINE_EXCEEDED, () -> desk.header("k"), "interceptor");
    neverRan(Status.DEADLINE_EXCEEDED, desk.headerLater("k"), "interceptor");
  }

  @Test
  void contextNamesTheCallerAndExistsOnlyInAHandler() {
    assertEquals("127.0.0.1", desk(List.of(), List.of()).caller());
    assertThrows(IllegalStateException.class, RpcContext::current);
  }
}
