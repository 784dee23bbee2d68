package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.neverRan;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.client.Node.Work;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.CapturedLog;

class BalancingTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private final List<Node> nodes = Node.startBehindRelays(rig, 3);
  private final Node odd = nodes.get(1);

  @Test
  void similarServersShareTheCallsEvenly() {
    call(300, connectedOnClock());

    assertEquals(List.of(100, 100, 100), Node.runsOf(nodes));
  }

  @Test
  void theFirstBurstWaitsForTheServersThatAreStillGreeting() {
    nodes.forEach(node -> node.relay.freeze());
    Work work = Node.proxyOnClock(rig, Node.clientOf(nodes));
    List<CompletableFuture<Integer>> calls =
        Stream.generate(work::held).limit(90).toList();
    rig.clock.settle();

    for (Node node : nodes) {
      node.gate.complete(null);
      node.relay.thaw();
      eventually("the server greets", () -> node.relay.replies.passed() > 0);
      rig.clock.settle();
    }

    calls.forEach(CompletableFuture::join);
    assertEquals(List.of(30, 30, 30), Node.runsOf(nodes));
  }

  @Test
  void aServerThatNeverGreetsHoldsUpTheFirstBurstOnlyBriefly() {
    odd.relay.freeze();
    nodes.forEach(node -> node.gate.complete(null));
    Work work =
        rig.build(Node.clientOf(nodes).handshakeTimeout(Duration.ofHours(1))).proxy(Work.class);

    Stream.generate(work::held).limit(90).toList().forEach(CompletableFuture::join);

    assertEquals(90, Node.totalRuns(nodes));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void aServerThatIs20MillisecondsSlowerGetsUnderOneCallInTwenty(int usualMillis) {
    Work work = connectedOnClock();
    nodes.forEach(node -> takes(node, usualMillis));
    takes(odd, usualMillis + 20);
    // The averages have to get used to the new times.
    call(usualMillis == 0 ? 0 : 100, work);
    nodes.forEach(Node::resetCounts);

    call(400, work);

    assertTrue(odd.runs.get() < 20, Node.runsOf(nodes).toString());
  }

  @Test
  void soItDoesInRealTimeWithManyCallers() throws Exception {
    List<Node> direct = Node.start(rig, 3);
    direct.get(1).behaviour = () -> LockSupport.parkNanos(20_000_000);
    Work work = rig.build(Node.clientOf(direct)).proxy(Work.class);

    for (Future<?> caller :
        Stream.generate(() -> Rig.inThread(() -> call(500, work))).limit(16).toList()) {
      caller.get();
    }

    assertTrue(direct.get(1).runs.get() < 16 * 500 / 20, Node.runsOf(direct).toString());
  }

  @Test
  void aServerThatIsQuickAgainGetsItsShareBack() {
    Work work = connectedOnClock();
    takes(odd, 20);
    call(100, work);

    takes(odd, 0);
    call(250, work);

    assertSharesAreEven(work);
  }

  @Test
  void callsDoNotPileUpOnAServerThatAnswersNone() {
    Work work = connectedOnClock();
    nodes.get(0).gate.complete(null);
    nodes.get(2).gate.complete(null);

    for (int made = 1; made <= 400; made++) {
      int stuck = odd.runs.get();
      Future<?> call = work.held();
      while (!call.isDone() && odd.runs.get() == stuck) {
        LockSupport.parkNanos(50_000);
      }
    }

    assertTrue(odd.runs.get() < 20, Node.runsOf(nodes).toString());
  }

  @Test
  void aServerThatRefusesEveryCallIsSparedSoThatNoCallFails() {
    Work work = connectedOnClock();
    odd.refusal = Status.OVERLOADED;

    call(1000, work);

    assertTrue(odd.arrivals.get() < 20, odd.arrivals.toString());
    odd.refusal = null;
    call(400, work);
    assertSharesAreEven(work);
  }

  @Test
  void aServerThatThrowsAtOnceDoesNotPassForTheQuickest() {
    Work work = connectedOnClock();
    nodes.forEach(node -> takes(node, 20));
    odd.behaviour = () -> {
      throw new IllegalStateException("broken");
    };

    try (CapturedLog ignored = new CapturedLog()) {
      Node.failuresOf(300, work::plain);
    }

    assertTrue(odd.runs.get() < 120, Node.runsOf(nodes).toString());
  }

  @Test
  void aServerThatIsDownIsSkippedAndGetsItsShareWithinTwoSecondsOfItsRestart() {
    List<Node> direct = Node.start(rig, 3);
    Node restarted = direct.get(0);
    Work work = Node.connected(Node.proxyOnClock(rig, Node.clientOf(direct)), direct);
    restarted.server.close();
    for (int i = 0; i < 20; i++) {
      call(10, work);
      rig.clock.advance(Duration.ofSeconds(1));
    }
    assertEquals(List.of(0, 100, 100), Node.runsOf(direct));

    restarted.startAgain();
    call(10, work);
    rig.clock.advance(Duration.ofSeconds(2));

    call(300, Node.connected(work, direct));
    assertEquals(List.of(100, 100, 100), Node.runsOf(direct));
  }

  @Test
  void aDrainingServerFinishesItsCallsAndGetsNoMore() throws Exception {
    Work work = connectedOnClock();
    List<CompletableFuture<Integer>> open = Stream.generate(work::held).limit(3).toList();
    eventually("each server has a call", () -> Node.totalRuns(nodes) == 3);
    long passed = odd.relay.requests.passed();

    Future<?> closed = Rig.inThread(odd.server::close);
    eventually("the client acknowledges", () -> odd.relay.requests.passed() > passed);
    call(100, work);

    assertEquals(List.of(51, 1, 51), Node.runsOf(nodes));
    nodes.forEach(node -> node.gate.complete(null));
    assertEquals(
        List.of(0, 1, 2), open.stream().map(CompletableFuture::join).sorted().toList());
    closed.get();
  }

  @Test
  void aCallFailsWithoutWaitingForItsDeadlineIfEveryServerIsDown() {
    List<Node> down = Node.start(rig, 3);
    down.forEach(node -> node.server.close());
    Work work = rig.build(Node.clientOf(down)).proxy(Work.class);

    neverRan(Status.UNAVAILABLE, work::plain, "every server failed", "cannot connect");
  }

  @Test
  void aRefusedTokenIsReportedRatherThanAServerThatIsDown() {
    RpcServer strict = rig.start(RpcServer.builder().authenticate(token -> Optional.empty()));
    odd.server.close();
    Work work = rig.build(RpcClient.builder()
            .address(strict.address(), odd.server.address())
            .token(() -> "wrong"))
        .proxy(Work.class);

    for (int i = 0; i < 5; i++) {
      neverRan(Status.UNAUTHENTICATED, work::plain);
    }
  }

  private Work connectedOnClock() {
    return Node.connected(Node.proxyOnClock(rig, Node.clientOf(nodes)), nodes);
  }

  private void takes(Node node, int millis) {
    node.behaviour = millis == 0 ? () -> {} : () -> rig.clock.advance(Duration.ofMillis(millis));
  }

  private void assertSharesAreEven(Work work) {
    nodes.forEach(Node::resetCounts);
    call(300, work);
    assertEquals(List.of(100, 100, 100), Node.runsOf(nodes));
  }

  private static void call(int times, Work work) {
    for (int i = 0; i < times; i++) {
      work.plain();
    }
  }
}
