package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.CallListener;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** Each side's listeners are told once how each call ends. */
class CallListenerTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private final Clerk clerk = new Clerk();
  private final Ends onServer = new Ends();
  private final Ends onClient = new Ends();

  interface Numbers {
    Stream<Integer> upTo(int count, boolean thenFail);

    Flow.Publisher<Integer> none();

    int refuse() throws IOException;

    Object unsendable();
  }

  private static final class Counter implements Numbers {
    @Override
    public Stream<Integer> upTo(int count, boolean thenFail) {
      return IntStream.rangeClosed(1, count).boxed().peek(each -> {
        if (thenFail && each == count) {
          throw new IllegalStateException("no more");
        }
      });
    }

    @Override
    public Flow.Publisher<Integer> none() {
      SubmissionPublisher<Integer> empty = new SubmissionPublisher<>(Runnable::run, 1);
      empty.close();
      return empty;
    }

    @Override
    public int refuse() throws IOException {
      throw new IOException("no");
    }

    @Override
    public Object unsendable() {
      return Thread.currentThread();
    }
  }

  @ProtocolInfo(protocolName = "desk")
  interface Newer {
    void added();
  }

  private static final class Ends implements CallListener {
    final List<String> lines = new CopyOnWriteArrayList<>();
    volatile Event last;

    @Override
    public void onEnd(Event end) {
      last = end;
      lines.add((end.method() == null ? "?" : end.method().getName()) + " "
          + (end.status() == null ? "OK" : end.status()));
    }

    @Override
    public void onRetry(Event failed) {
      lines.add("retry " + failed.status());
    }

    void are(String... expected) {
      eventually(List.of(expected) + " are reported", () -> lines.size() >= expected.length);
      assertEquals(List.of(expected), lines);
    }
  }

  private RpcServer.Builder server() {
    return RpcServer.builder()
        .register(Desk.class, clerk)
        .register(Numbers.class, new Counter())
        .listener(onServer);
  }

  private RpcClient connect(RpcServer.Builder server) {
    return rig.build(RpcClient.builder().address(rig.start(server).address()).listener(onClient));
  }

  private void bothAre(String... expected) {
    onClient.are(expected);
    onServer.are(expected);
  }

  @Test
  void resultIsReportedWithItsMethodAndSide() {
    assertEquals("a", connect(server()).proxy(Desk.class).echo("a"));

    assertEquals(List.of("echo OK"), onClient.lines, "before the caller has it");
    onServer.are("echo OK");
    assertEquals("desk", onServer.last.protocolName());
    assertTrue(onServer.last.isServerSide());
    assertFalse(onClient.last.isServerSide());
  }

  @Test
  void handlersExceptionIsAnApplicationError() {
    IOException thrown =
        assertThrows(IOException.class, connect(server()).proxy(Numbers.class)::refuse);

    bothAre("refuse APPLICATION_ERROR");
    assertSame(thrown, onClient.last.exception());
    assertEquals("no", onServer.last.exception().getMessage());
  }

  @Test
  void resultThatCannotBeSentFailsOnBothSides() {
    mayHaveRun(Status.BAD_DATA, connect(server()).proxy(Numbers.class)::unsendable);

    bothAre("unsendable BAD_DATA");
  }

  @Test
  void deadlineIsToldFromCancellation() {
    Desk.Async desk = connect(server()).proxy(Desk.Async.class);
    desk.echo("connected").join();
    bothAre("echo OK");

    mayHaveRun(
        Status.DEADLINE_EXCEEDED, RPC.withTimeout(desk, Duration.ofMillis(300)).promise("late"));
    bothAre("echo OK", "promise DEADLINE_EXCEEDED");

    CompletableFuture<String> dropped = desk.promise("dropped");
    clerk.arrival("dropped");
    dropped.cancel(false);
    bothAre("echo OK", "promise DEADLINE_EXCEEDED", "promise CANCELLED");
  }

  @Test
  void refusalsThatNoInterceptorSeesAreReported() {
    RpcClient client = connect(server().executor(task -> {
      throw new RejectedExecutionException();
    }));

    neverRan(Status.NO_SUCH_METHOD, client.proxy(Newer.class)::added);
    onServer.are("? NO_SUCH_METHOD");
    neverRan(Status.OVERLOADED, () -> client.proxy(Desk.class).echo("a"));

    onServer.are("? NO_SUCH_METHOD", "echo OVERLOADED");
    onClient.are("added NO_SUCH_METHOD", "echo OVERLOADED");
  }

  @Test
  void eachRetryComesBeforeTheEnd() {
    RpcServer.Builder full = server().executor(task -> {
      throw new RejectedExecutionException();
    });
    RpcClient client = rig.build(RpcClient.builder()
        .address(rig.start(full).address(), rig.start(full).address())
        .listener(onClient));
    eventually("both servers are connected", () -> {
      assertThrows(RpcException.class, client.proxy(Newer.class)::added);
      return client.statistics().connections() == 2;
    });
    onClient.lines.clear();

    neverRan(Status.OVERLOADED, () -> client.proxy(Desk.class).echo("a"));

    onClient.are("retry OVERLOADED", "echo OVERLOADED");
  }

  @Test
  void streamEndsOnTheClientWhenItsReaderDoes() {
    Stream<Integer> items = connect(server()).proxy(Numbers.class).upTo(3, false);
    onServer.are("upTo OK");
    assertEquals(List.of(), onClient.lines);

    assertEquals(List.of(1, 2, 3), items.toList());

    onClient.are("upTo OK");
  }

  @Test
  void streamThatFailsOrIsClosedEarlySaysSo() {
    Numbers numbers = connect(server()).proxy(Numbers.class);

    assertThrows(IllegalStateException.class, numbers.upTo(3, true)::toList);
    bothAre("upTo APPLICATION_ERROR");

    assertEquals(Optional.of(1), numbers.upTo(Integer.MAX_VALUE, false).findFirst());
    bothAre("upTo APPLICATION_ERROR", "upTo CANCELLED");
  }

  @Test
  void publisherThatIsDroppedUnreadIsCancelled() {
    assertNotNull(connect(server()).proxy(Numbers.class).none());
    onServer.are("none OK");

    eventually("the drop is found", () -> {
      System.gc();
      return !onClient.lines.isEmpty();
    });

    onClient.are("none CANCELLED");
  }

  @Test
  void closingEitherSideEndsItsOpenCalls() {
    RpcServer server = rig.start(server().drainTimeout(Duration.ZERO));
    RpcClient client = rig.build(RpcClient.builder().address(server.address()).listener(onClient));
    Future<String> first = client.proxy(Desk.Async.class).promise("first");
    clerk.arrival("first");
    client.close();
    mayHaveRun(Status.CANCELLED, first);
    bothAre("promise CANCELLED");

    Future<String> second = rig.client(server).proxy(Desk.Async.class).promise("second");
    clerk.arrival("second");
    server.close();

    mayHaveRun(Status.UNAVAILABLE, second);
    assertEquals(List.of("promise CANCELLED", "promise UNAVAILABLE"), onServer.lines);
  }

  @Test
  void interceptorListensToOneCallAndAListenerThatThrowsChangesNothing() {
    Ends ofOne = new Ends();
    Interceptor listening = call -> {
      if (call.arguments().contains("b")) {
        call.addListener(ofOne);
        call.addListener(end -> {
          throw new AssertionError("a listener's own fault");
        });
      }
      return call.proceed();
    };
    Desk desk = connect(server().intercept(listening)).proxy(Desk.class);

    assertEquals("ab", desk.echo("a") + desk.echo("b"));

    bothAre("echo OK", "echo OK");
    ofOne.are("echo OK");
  }

  @Test
  void listenerThatKeepsItsCallDoesNotKeepADroppedStreamOpen() {
    Interceptor keeping = call -> {
      call.addListener(end -> onClient.lines.add(call.method().getName() + " " + end.status()));
      return call.proceed();
    };
    RpcClient client =
        rig.build(RpcClient.builder().address(rig.start(server()).address()).intercept(keeping));
    assertNotNull(client.proxy(Numbers.class).upTo(Integer.MAX_VALUE, false));

    eventually("the drop is found", () -> {
      System.gc();
      return !onClient.lines.isEmpty();
    });

    bothAre("upTo CANCELLED");
  }

  @Test
  void endIsReportedWhileEveryHandlerIsBlocked() {
    Desk.Async desk = connect(server().maxBlockedHandlers(1)).proxy(Desk.Async.class);
    CompletableFuture<String> held = desk.hold("held");
    clerk.arrival("held");

    held.cancel(false);

    bothAre("hold CANCELLED");
    clerk.answerAll();
  }
}
