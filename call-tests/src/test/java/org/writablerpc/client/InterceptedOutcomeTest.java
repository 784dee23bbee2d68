package org.writablerpc.client;

import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.client.Rig.inThread;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.net.SocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.Invocation;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Relay;

/** Whatever an interceptor does with a call, the call ends, and says truly whether it may have run. */
class InterceptedOutcomeTest extends DeskFixture {
  private final CompletableFuture<Invocation> kept = new CompletableFuture<>();
  private final CompletableFuture<Object> answer = new CompletableFuture<>();
  private final Interceptor keeping = call -> {
    kept.complete(call);
    return answer;
  };

  private RpcClient client(SocketAddress address, Interceptor interceptor) {
    return client(
        RpcClient.builder().address(address).timeout(ofSeconds(2)).intercept(interceptor));
  }

  private static Future<String> hold(RpcClient client, boolean blocking) {
    return blocking
        ? inThread(() -> client.proxy(Desk.class).hold("a"))
        : client.proxy(Desk.Async.class).hold("a");
  }

  private void assertTooLateToProceed() {
    clerk.answerAll();
    assertTrue(
        kept.join().proceed().handle((result, failure) -> failure != null).join());
    clock.settle();
    assertEquals(List.of(), clerk.log());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void callThatTimedOutInAnInterceptorIsNotSentLater(boolean blocking) throws IOException {
    Future<?> call = hold(client(server().address(), keeping), blocking);
    kept.join();

    clock.advance(ofSeconds(3));

    neverRan(Status.DEADLINE_EXCEEDED, call, "interceptor");
    assertTooLateToProceed();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingTheClientFailsACallThatAnInterceptorHolds(boolean blocking) throws IOException {
    RpcClient client = client(server().address(), keeping);
    Future<?> call = hold(client, blocking);
    kept.join();

    client.close();

    neverRan(Status.CANCELLED, call, "closed");
    assertTooLateToProceed();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void interceptorThatSentACallCannotSayThatItNeverRan(boolean blocking) throws IOException {
    Future<?> call = hold(client(server().address(), keeping), blocking);
    var unused = inThread(() -> kept.join().proceed().join());
    clerk.arrival("a");

    answer.completeExceptionally(new RpcException(Status.OVERLOADED, "shed"));

    mayHaveRun(Status.OVERLOADED, call, "shed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void retryThatNeverRanDoesNotHideAnAttemptThatDid(boolean blocking) throws IOException {
    Relay relay = relayTo(server(RpcServer.builder().intercept(call -> {
      if (call.header("retry") != null) {
        throw new RpcException(Status.PERMISSION_DENIED, "no retries");
      }
      return call.proceed();
    })));
    Interceptor retrying = call -> call.proceed()
        .exceptionallyCompose(failure -> call.withHeader("retry", "1").proceed());
    Future<?> call = hold(client(relay.address(), retrying), blocking);
    clerk.arrival("a");

    relay.cut();

    mayHaveRun(Status.PERMISSION_DENIED, call, "no retries", "an earlier attempt");
  }

  @Test
  void serverInterceptorThatRefusedACallCannotRunItLater() throws IOException {
    Future<?> call =
        desk(server(RpcServer.builder().intercept(keeping)).address()).hold("a");
    kept.join();

    answer.completeExceptionally(new RpcException(Status.PERMISSION_DENIED, "refused"));

    neverRan(Status.PERMISSION_DENIED, call, "refused");
    assertTooLateToProceed();
  }
}
