package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.client.Vault.assertRefused;
import static org.writablerpc.client.Vault.caller;
import static org.writablerpc.core.Status.UNAUTHENTICATED;
import static org.writablerpc.core.Status.UNAVAILABLE;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.security.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.client.Vault.Probe;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.server.Tokens;
import org.writablerpc.testing.CapturedLog;

class TokensTest {
  private static final Function<String, Optional<Principal>> KNOWN =
      Tokens.fixed(Map.of("ada", "secret-a", "bob", "secret-b"));

  @RegisterExtension
  final Rig rig = new Rig();

  private final AtomicInteger checks = new AtomicInteger();
  private volatile Function<String, Optional<Principal>> authenticator = KNOWN;
  private RpcServer server;

  @BeforeEach
  void start() throws IOException {
    server = rig.startOnClock(Vault.server().authenticate(token -> {
      Function<String, Optional<Principal>> current = authenticator;
      checks.incrementAndGet();
      return current.apply(token);
    }));
  }

  private RpcClient client(Supplier<String> token) {
    return rig.build(RpcClient.builder().address(server.address()).token(token));
  }

  private RpcClient clientOnClock(Supplier<String> token) {
    RpcClient client =
        rig.build(RpcClient.builder().address(server.address()).token(token).ticker(rig.clock));
    rig.clock.drive(client.engine().context().loops());
    return client;
  }

  /** A client that has made a call. */
  private RpcClient ada() {
    RpcClient ada = client(() -> "secret-a");
    assertEquals("ada", caller(ada));
    return ada;
  }

  /** Makes checks wait for the returned latch, and then give this answer. */
  private CountDownLatch stallChecks(Function<String, Optional<Principal>> answer) {
    CountDownLatch latch = new CountDownLatch(1);
    rig.closing(latch::countDown);
    authenticator = token -> {
      await(latch);
      return answer.apply(token);
    };
    return latch;
  }

  private Future<String> callAndAwaitCheck(RpcClient client) {
    int before = checks.get();
    Future<String> call = client.proxy(Vault.class).readLater(new Probe());
    eventually("a check starts", () -> checks.get() > before);
    return call;
  }

  @Test
  void aValidTokenIsCheckedOnceForManyCalls() {
    RpcClient ada = ada();
    int decoded = Probe.decoded.get();

    assertEquals("ada", caller(ada));
    assertEquals(1, checks.get());
    assertEquals(decoded + 1, Probe.decoded.get());
  }

  @Test
  void aMissingTokenNeverReachesTheAuthenticator() {
    assertRefused(UNAUTHENTICATED, rig.client(server), "needs a token");
    assertRefused(UNAUTHENTICATED, client(() -> null), "needs a token");
    assertRefused(UNAUTHENTICATED, client(() -> ""), "needs a token");
    assertEquals(0, checks.get());
  }

  @Test
  void aWrongTokenIsRefused() {
    for (String token : List.of("secret", "secret-a ", "secret-A", "ada")) {
      assertRefused(UNAUTHENTICATED, client(() -> token), "does not accept the token");
    }
    assertRefused(UNAUTHENTICATED, client(() -> "x".repeat(8001)), "limit of 8000");
  }

  @Test
  void aWithdrawnTokenStopsWorkingAfterFiveSecondsAndWorksWhenRestored() {
    RpcClient ada = ada();

    authenticator = token -> Optional.empty();
    rig.clock.advance(Duration.ofMillis(5001));

    assertRefused(UNAUTHENTICATED, ada, "does not accept the token");
    assertRefused(UNAUTHENTICATED, ada, "does not accept the token");
    eventually("the connection closes", () -> ServerSeams.connections(server) == 0);
    authenticator = KNOWN;
    assertEquals("ada", caller(ada));
  }

  @Test
  void callsDoNotWaitForAnEarlyCheckButDoOnceTheLastIsTooOld() throws Exception {
    RpcClient ada = clientOnClock(() -> "secret-a");
    assertEquals("ada", caller(ada));
    CountDownLatch answer = stallChecks(token -> Optional.empty());

    rig.clock.advance(Duration.ofSeconds(3));
    assertEquals("ada", callAndAwaitCheck(ada).get());
    rig.clock.advance(Duration.ofMillis(2001));
    Future<String> late = ada.proxy(Vault.class).readLater(new Probe());
    rig.clock.settle();
    assertFalse(late.isDone());
    answer.countDown();

    neverRan(UNAUTHENTICATED, late, "does not accept the token");
    assertEquals(2, checks.get());
  }

  @Test
  void aSlowAnswerIsAsOldAsItsQuestion() {
    CountDownLatch answer = stallChecks(KNOWN);
    Future<String> call = callAndAwaitCheck(client(() -> "secret-a"));

    authenticator = token -> Optional.empty();
    rig.clock.advance(Duration.ofSeconds(6));
    answer.countDown();

    neverRan(UNAUTHENTICATED, call, "does not accept the token");
  }

  @Test
  void aCheckThatNeverEndsFailsItsCallsButNotTheConnection() {
    RpcClient ada = ada();
    stallChecks(KNOWN);
    rig.clock.advance(Duration.ofSeconds(6));
    Future<String> call = callAndAwaitCheck(ada);

    rig.clock.advance(Duration.ofSeconds(10));

    neverRan(UNAVAILABLE, call, "could not check the token in time");
    authenticator = KNOWN;
    assertEquals("ada", caller(ada));
  }

  @Test
  void strangersWhoFillTheAuthenticatorDoNotHoldUpAKnownCaller() {
    RpcClient ada = ada();
    CountDownLatch answer = stallChecks(token -> Optional.empty());
    List<Future<String>> strangers = Stream.generate(() -> callAndAwaitCheck(client(() -> "guess")))
        .limit(64)
        .toList();

    authenticator = KNOWN;
    rig.clock.advance(Duration.ofSeconds(6));

    assertEquals("ada", caller(ada));
    try (CapturedLog log = new CapturedLog()) {
      answer.countDown();
      strangers.forEach(call -> neverRan(UNAUTHENTICATED, call));
    }
  }

  @Test
  void anAuthenticatorThatThrowsAdmitsNobodyAndLeaksNoToken() {
    RpcClient ada = ada();
    authenticator = token -> {
      throw new IllegalStateException("no row for " + token, new IOException(token));
    };
    rig.clock.advance(Duration.ofSeconds(6));

    try (CapturedLog log = new CapturedLog()) {
      RpcClient bob = client(() -> "secret-b");
      String said = assertRefused(UNAVAILABLE, ada, "could not check the token") + " "
          + assertRefused(UNAVAILABLE, bob, "could not check the token") + bob
          + bob.proxy(Vault.class) + log.text();
      assertMentions(said, "IllegalStateException");
      assertFalse(said.contains("secret-"), said);
    }
    authenticator = KNOWN;
    assertEquals("ada", caller(ada));
  }

  @Test
  void eachCallRunsAsTheTokenThatItsThreadSupplied() throws Exception {
    ThreadLocal<String> token = new ThreadLocal<>();
    Vault vault = client(token::get).proxy(Vault.class);
    List<Future<?>> callers = new ArrayList<>();
    for (String name : List.of("ada", "bob", "ada", "bob")) {
      callers.add(Rig.inThread(() -> {
        token.set("secret-" + name.charAt(0));
        for (int i = 0; i < 100; i++) {
          assertEquals(name, vault.read(new Probe()));
        }
        token.remove();
      }));
    }

    for (Future<?> caller : callers) {
      caller.get();
    }
    assertEquals(2, checks.get());
  }

  @Test
  void theConnectionOfAnEarlierTokenClosesWhenIdle() {
    AtomicReference<String> token = new AtomicReference<>("secret-a");
    RpcClient client = clientOnClock(token::get);
    assertEquals("ada", caller(client));

    token.set("secret-b");
    assertEquals("bob", caller(client));
    assertEquals(2, ServerSeams.connections(server));

    rig.clock.advanceUntil(() -> ServerSeams.connections(server) == 1, Duration.ofSeconds(20));
    eventually("one connection is left", () -> ServerSeams.connections(server) == 1);
    assertEquals("bob", caller(client));
  }

  @Test
  void fixedSecretsMustDifferAndNotBeEmpty() {
    assertThrows(IllegalArgumentException.class, () -> Tokens.fixed(Map.of("ada", "")));
    assertThrows(IllegalArgumentException.class, () -> Tokens.fixed(Map.of("a", "x", "b", "x")));
  }
}
