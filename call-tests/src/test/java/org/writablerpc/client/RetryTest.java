package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.writablerpc.client.Node.Work;
import org.writablerpc.core.Status;

class RetryTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private final List<Node> nodes = Node.startBehindRelays(rig, 3);

  @Test
  void refusedCallsFindTheOneServerThatTakesThem() {
    Work work = connected(Node.clientOf(nodes));
    nodes.get(0).refusal = Status.OVERLOADED;
    nodes.get(1).refusal = Status.UNAVAILABLE;
    nodes.get(2).gate.complete(null);

    for (CompletableFuture<Integer> call : Stream.generate(work::held).limit(5).toList()) {
      assertEquals(2, call.join());
    }
    assertEquals(List.of(0, 0, 5), Node.runsOf(nodes));
  }

  @Test
  void aRefusedCallWaitsForAServerThatIsStillGreeting() {
    Node refusing = nodes.get(0);
    Node late = nodes.get(1);
    refusing.refusal = Status.OVERLOADED;
    late.relay.freeze();
    late.gate.complete(null);
    Work work = Node.proxyOnClock(rig, Node.clientOf(List.of(refusing, late)));
    CompletableFuture<Integer> call = work.held();
    eventually("the first server refuses", () -> refusing.arrivals.get() == 1);
    rig.clock.settle();

    late.relay.thaw();

    assertEquals(late.number, call.join());
    assertEquals(1, refusing.arrivals.get());
  }

  @Test
  void eachServerIsAskedOnceAndNoMoreThanMaxAttempts() {
    Work usual = connected(Node.clientOf(nodes));
    Work once = connected(Node.clientOf(nodes).maxAttempts(1));
    nodes.forEach(node -> node.refusal = Status.OVERLOADED);

    neverRan(Status.OVERLOADED, usual::plain, "refuses");
    assertEquals(
        List.of(1, 1, 1), nodes.stream().map(node -> node.arrivals.get()).toList());

    neverRan(Status.OVERLOADED, once::plain);
    assertEquals(4, Node.totalArrivals(nodes));
  }

  @Test
  void aRefusalThatAnotherServerWouldRepeatIsFinal() {
    Work work = connected(Node.clientOf(nodes));
    nodes.forEach(node -> node.refusal = Status.PERMISSION_DENIED);

    neverRan(Status.PERMISSION_DENIED, work::idempotent);

    assertEquals(1, Node.totalArrivals(nodes));
  }

  @Test
  void aPlainCallIsNotSentAgainWhenItsConnectionIsLost() {
    Future<?> call = connected(Node.clientOf(nodes)).held();

    nodeThatRuns().relay.cut();

    mayHaveRun(Status.UNAVAILABLE, call, "the connection was lost");
    assertEquals(1, Node.totalArrivals(nodes));
  }

  @Test
  void anIdempotentCallMovesToAnotherServer() {
    CompletableFuture<Integer> call = connected(Node.clientOf(nodes)).heldIdempotent();
    Node first = nodeThatRuns();
    nodes.stream().filter(node -> node != first).forEach(node -> node.gate.complete(null));

    first.relay.cut();

    assertNotEquals(first.number, call.join());
  }

  @Test
  void aLaterRefusalDoesNotHideThatAnEarlierAttemptMayHaveRun() {
    Future<?> call = connected(Node.clientOf(nodes)).heldIdempotent();
    Node first = nodeThatRuns();
    nodes.forEach(node -> node.refusal = Status.PERMISSION_DENIED);

    first.relay.cut();

    mayHaveRun(Status.PERMISSION_DENIED, call);
  }

  @Test
  void allAttemptsShareOneDeadline() {
    Future<?> call =
        connected(Node.clientOf(nodes).timeout(Duration.ofSeconds(3))).heldIdempotent();
    Node first = nodeThatRuns();
    rig.clock.advance(Duration.ofSeconds(2));
    first.relay.cut();
    eventually("it runs elsewhere", () -> Node.totalRuns(nodes) == 2);

    rig.clock.advance(Duration.ofSeconds(1));

    mayHaveRun(Status.DEADLINE_EXCEEDED, call, "3000 ms");
  }

  @Test
  void everyLongIdempotentCallSurvivesTheLossOfOneServer() {
    Work work = connected(Node.clientOf(nodes));
    List<CompletableFuture<Integer>> calls =
        Stream.generate(work::heldIdempotent).limit(300).toList();
    eventually("all run", () -> Node.totalRuns(nodes) == 300);

    nodes.get(0).relay.cut();
    nodes.get(1).gate.complete(null);
    nodes.get(2).gate.complete(null);

    calls.forEach(call -> assertNotEquals(0, call.join()));
  }

  @ParameterizedTest
  @EnumSource(names = {"OVERLOADED", "UNAVAILABLE"})
  void retriesAddAtMostAFifthWhenEveryServerRefuses(Status refusal) {
    Work work = connected(Node.clientOf(nodes));
    nodes.forEach(node -> node.refusal = refusal);

    assertEquals(1000, Node.failuresOf(1000, work::idempotent).size());

    assertRetriesAddedAtMostAFifthTo(1000);
  }

  @Test
  void orWhenEveryServerDropsItsConnectionsAtEachCall() {
    Work work = Node.connected(rig.build(Node.clientOf(nodes)).proxy(Work.class), nodes);
    nodes.forEach(node -> node.behaviour = node.relay::cut);

    assertEquals(200, Node.failuresOf(200, work::idempotent).size());

    assertTrue(Node.totalArrivals(nodes) <= 240, () -> "" + Node.totalArrivals(nodes));
  }

  @Test
  void theBudgetComesBack() {
    Work work = connected(Node.clientOf(nodes));
    nodes.forEach(node -> node.refusal = Status.OVERLOADED);
    Node.failuresOf(100, work::plain);
    rig.clock.advance(Duration.ofSeconds(10));
    nodes.forEach(Node::resetCounts);

    neverRan(Status.OVERLOADED, work::plain);

    assertEquals(3, Node.totalArrivals(nodes));
  }

  @Test
  void aDrainingServersRefusalNeedsNoBudget() throws Exception {
    Work work = connected(Node.clientOf(nodes));
    nodes.forEach(node -> node.refusal = Status.OVERLOADED);
    Node.failuresOf(300, work::plain);
    nodes.subList(1, 3).forEach(node -> node.refusal = null);
    nodes.forEach(node -> node.gate.complete(null));
    Node draining = nodes.get(0);
    draining.resetCounts();
    // An early result from another server would draw the rest of the calls away from this one.
    nodes.forEach(node -> node.relay.requests.freeze());
    List<CompletableFuture<Integer>> calls =
        Stream.generate(work::held).limit(24).toList();
    rig.clock.settle();
    nodes.subList(1, 3).forEach(node -> node.relay.thaw());
    long passed = draining.relay.replies.passed();

    Future<?> closed = Rig.inThread(draining.server::close);
    eventually("the notice comes", () -> draining.relay.replies.passed() > passed);
    draining.relay.thaw();

    calls.forEach(call -> assertNotEquals(draining.number, call.join()));
    assertTrue(draining.arrivals.get() >= 5, draining.arrivals.toString());
    closed.get();
  }

  @Test
  void connectionsThatKeepEndingAtOnceAreNotMadeInATightLoop() {
    Node node = nodes.get(0);
    Work work = Node.proxyOnClock(rig, Node.clientOf(List.of(node)));
    node.behaviour = node.relay::cut;
    assertEquals(4, Node.failuresOf(4, work::plain).size());
    node.behaviour = () -> {};
    node.gate.complete(null);

    CompletableFuture<Integer> call = work.held();

    assertThrows(TimeoutException.class, () -> call.get(50, TimeUnit.MILLISECONDS));
    rig.clock.advance(Duration.ofMillis(10));
    assertEquals(node.number, call.join());
  }

  private void assertRetriesAddedAtMostAFifthTo(int calls) {
    int arrivals = Node.totalArrivals(nodes);
    assertTrue(arrivals > calls && arrivals <= calls + calls / 5, arrivals + " arrivals");
  }

  private Work connected(RpcClient.Builder builder) {
    return Node.connected(Node.proxyOnClock(rig, builder), nodes);
  }

  private Node nodeThatRuns() {
    eventually("the call runs", () -> Node.totalRuns(nodes) == 1);
    return nodes.get(Node.runsOf(nodes).indexOf(1));
  }
}
