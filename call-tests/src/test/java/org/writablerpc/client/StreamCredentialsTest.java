package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.security.Principal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** An open stream lasts only as long as its caller has a token that the server accepts. */
class StreamCredentialsTest {
  private static final Duration PROMISE = Duration.ofSeconds(5);

  @RegisterExtension
  final Rig rig = new Rig();

  interface Feed {
    Flow.Publisher<String> news();

    CompletableFuture<Void> hear(Flow.Publisher<String> items);

    CompletableFuture<String> later();
  }

  private record User(String name, String token) implements Principal {
    @Override
    public String getName() {
      return name;
    }
  }

  private final Map<String, String> namesByToken = new ConcurrentHashMap<>(Map.of("first", "ada"));
  private final AtomicInteger checks = new AtomicInteger();
  private final AtomicInteger asked = new AtomicInteger();
  private final SubmissionPublisher<String> news = new SubmissionPublisher<>(Runnable::run, 16);
  private final CompletableFuture<String> later = new CompletableFuture<>();
  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
  private volatile boolean authenticatorIsDown;
  private volatile String token = "first";
  private RpcServer server;
  private Feed feed;
  private CompletableFuture<Void> stream;

  @BeforeEach
  void openStream() throws IOException {
    server = rig.startOnClock(RpcServer.builder()
        .deadPeerTimeout(Duration.ofDays(1))
        .authenticate(this::check)
        .authorize((who, method) -> !((User) who).token.equals("weak"))
        .register(Feed.class, new Feed() {
          @Override
          public Flow.Publisher<String> news() {
            return news;
          }

          @Override
          public CompletableFuture<Void> hear(Flow.Publisher<String> items) {
            heard.add("an upload");
            return new CompletableFuture<>();
          }

          @Override
          public CompletableFuture<String> later() {
            heard.add("a call");
            return later;
          }
        }));
    RpcClient client = rig.build(RpcClient.builder()
        .address(server.address())
        .deadPeerTimeout(Duration.ofDays(1))
        .ticker(rig.clock)
        .token(() -> {
          asked.incrementAndGet();
          return token;
        }));
    rig.clock.drive(client.engine().context().loops());
    feed = client.proxy(Feed.class);
    stream = consume(feed.news());
    eventually("the stream begins", news::hasSubscribers);
  }

  private CompletableFuture<Void> consume(Flow.Publisher<String> items) {
    CompletableFuture<Void> end = new CompletableFuture<>();
    items.subscribe(new Flow.Subscriber<>() {
      @Override
      public void onSubscribe(Flow.Subscription subscription) {
        subscription.request(Long.MAX_VALUE);
      }

      @Override
      public void onNext(String item) {
        heard.add(item);
      }

      @Override
      public void onError(Throwable failure) {
        end.completeExceptionally(failure);
      }

      @Override
      public void onComplete() {
        end.complete(null);
      }
    });
    return end;
  }

  private Optional<Principal> check(String offered) {
    checks.incrementAndGet();
    if (authenticatorIsDown) {
      throw new IllegalStateException("the directory is away");
    }
    return Optional.ofNullable(namesByToken.get(offered)).map(name -> new User(name, offered));
  }

  /** Moves the clock in small steps, and lets the work that each step starts off the loops finish. */
  private void pass(Duration time) {
    for (long left = time.toMillis(); left > 0; left -= 250) {
      rig.clock.advance(Duration.ofMillis(250));
      for (int round = 0; round < 3; round++) {
        eventually(
            "the checks are over",
            () -> Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .noneMatch(frame -> frame.getClassName().endsWith(".Workers")));
        rig.clock.settle();
      }
    }
  }

  private void assertStillFlows() throws InterruptedException {
    news.submit("an item");
    assertEquals("an item", heard.poll(10, TimeUnit.SECONDS), stream::toString);
  }

  @Test
  void streamsEndWithinThePromiseOfAWithdrawalAndOtherCallsFinish() throws Exception {
    Future<Void> upload =
        feed.hear(subscriber -> new SubmissionPublisher<String>().subscribe(subscriber));
    assertEquals("an upload", heard.take());
    Future<String> call = feed.later();
    assertEquals("a call", heard.take());

    namesByToken.clear();
    pass(PROMISE);

    mayHaveRun(Status.UNAUTHENTICATED, stream, "token was withdrawn");
    mayHaveRun(Status.UNAUTHENTICATED, upload, "token was withdrawn");
    eventually("the source is cancelled", () -> !news.hasSubscribers());
    later.complete("done");
    assertEquals("done", call.get());
  }

  @Test
  void aFailingAuthenticatorEndsNothingUntilItSaysNo() throws InterruptedException {
    authenticatorIsDown = true;
    pass(PROMISE.multipliedBy(3));
    assertTrue(checks.get() > 3, checks + " checks");
    assertStillFlows();

    namesByToken.clear();
    authenticatorIsDown = false;
    pass(PROMISE);

    mayHaveRun(Status.UNAUTHENTICATED, stream);
  }

  @Test
  void aStreamOutlivesEachTokenThatTheClientRenews() throws InterruptedException {
    for (String next : List.of("second", "third", "fourth")) {
      // The old token is refused before the client has the new one.
      namesByToken.clear();
      namesByToken.put(next, "ada");
      pass(Duration.ofMillis(500));
      token = next;
      pass(PROMISE.plusSeconds(1));
      assertStillFlows();
    }
    assertEquals(1, server.statistics().connections());

    token = "first";
    neverRan(Status.UNAUTHENTICATED, feed.later());

    namesByToken.clear();
    pass(PROMISE);
    mayHaveRun(Status.UNAUTHENTICATED, stream);
  }

  @Test
  void aRenewalThatCouldNotBeCheckedIsTriedAgain() throws InterruptedException {
    authenticatorIsDown = true;
    namesByToken.clear();
    namesByToken.put("second", "ada");
    token = "second";
    pass(Duration.ofMillis(2250));
    authenticatorIsDown = false;

    pass(PROMISE);

    assertStillFlows();
  }

  @ParameterizedTest
  @CsvSource({"second, bob", "weak, ada"})
  void aTokenOfAnotherCallerOrOfLesserRightsRenewsNothing(String next, String name) {
    namesByToken.clear();
    namesByToken.put(next, name);
    token = next;

    pass(PROMISE);

    mayHaveRun(Status.UNAUTHENTICATED, stream);
  }

  @Test
  void neitherSideAsksAnyMoreOnceTheStreamsHaveEnded() throws Exception {
    news.close();
    stream.get();
    List<Integer> before = List.of(checks.get(), asked.get());

    pass(PROMISE.multipliedBy(2));

    assertEquals(before, List.of(checks.get(), asked.get()));
  }
}
