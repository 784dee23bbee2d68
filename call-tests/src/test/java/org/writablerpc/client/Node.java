package org.writablerpc.client;

import static org.writablerpc.testing.Eventually.eventually;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.writablerpc.core.Idempotent;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Relay;

/** One of several servers behind a proxy, which a test can slow down, break and restart. */
final class Node {
  /** Each method returns the number of the node that ran it. */
  public interface Work {
    int plain();

    @Idempotent
    int idempotent();

    /** Ends when the node's gate opens. */
    CompletableFuture<Integer> held();

    @Idempotent
    CompletableFuture<Integer> heldIdempotent();
  }

  final int number;
  final AtomicInteger arrivals = new AtomicInteger();
  final AtomicInteger runs = new AtomicInteger();
  final CompletableFuture<Void> gate = new CompletableFuture<>();

  /** If set, each call is refused with it before the handler. */
  volatile Status refusal;

  /** What the handler does first. */
  volatile Runnable behaviour = () -> {};

  RpcServer server;
  Relay relay;

  private final Rig rig;

  private Node(Rig rig, int number) {
    this.rig = rig;
    this.number = number;
    start(0);
  }

  static List<Node> start(Rig rig, int count) {
    return IntStream.range(0, count).mapToObj(number -> new Node(rig, number)).toList();
  }

  static List<Node> startBehindRelays(Rig rig, int count) {
    List<Node> nodes = start(rig, count);
    for (Node node : nodes) {
      try {
        node.relay = rig.closing(new Relay(node.server.address()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return nodes;
  }

  static RpcClient.Builder clientOf(List<Node> nodes) {
    return RpcClient.builder()
        .address(nodes.stream().map(Node::address).toArray(InetSocketAddress[]::new));
  }

  /** A proxy for which no time passes, so that a busy machine makes no server seem slow. */
  static Work proxyOnClock(Rig rig, RpcClient.Builder builder) {
    RpcClient client = rig.build(builder.ticker(rig.clock));
    rig.clock.drive(client.engine().context().loops());
    return client.proxy(Work.class);
  }

  /** Calls until each node has answered, and then counts from zero. */
  static Work connected(Work work, List<Node> nodes) {
    eventually("every server answers", () -> {
      work.plain();
      return nodes.stream().allMatch(node -> node.runs.get() > 0);
    });
    nodes.forEach(Node::resetCounts);
    return work;
  }

  static List<Integer> runsOf(List<Node> nodes) {
    return nodes.stream().map(node -> node.runs.get()).toList();
  }

  static int totalRuns(List<Node> nodes) {
    return nodes.stream().mapToInt(node -> node.runs.get()).sum();
  }

  static int totalArrivals(List<Node> nodes) {
    return nodes.stream().mapToInt(node -> node.arrivals.get()).sum();
  }

  /** Makes calls one after another, and returns how they failed. */
  static List<RuntimeException> failuresOf(int calls, Runnable call) {
    List<RuntimeException> failures = new ArrayList<>();
    for (int i = 0; i < calls; i++) {
      try {
        call.run();
      } catch (RuntimeException e) {
        failures.add(e);
      }
    }
    return failures;
  }

  InetSocketAddress address() {
    return relay == null ? server.address() : relay.address();
  }

  void resetCounts() {
    arrivals.set(0);
    runs.set(0);
  }

  /** Starts a new server on the port of the one that was closed. */
  void startAgain() {
    start(server.address().getPort());
  }

  private void start(int port) {
    server = rig.start(RpcServer.builder()
        .bind("127.0.0.1", port)
        .register(Work.class, new Handler())
        .intercept(call -> {
          arrivals.incrementAndGet();
          if (refusal != null) {
            throw new RpcException(refusal, "node " + number + " refuses");
          }
          return call.proceed();
        }));
  }

  private final class Handler implements Work {
    @Override
    public int plain() {
      runs.incrementAndGet();
      behaviour.run();
      return number;
    }

    @Override
    public int idempotent() {
      return plain();
    }

    @Override
    public CompletableFuture<Integer> held() {
      plain();
      return gate.thenApply(open -> number);
    }

    @Override
    public CompletableFuture<Integer> heldIdempotent() {
      return held();
    }
  }
}
