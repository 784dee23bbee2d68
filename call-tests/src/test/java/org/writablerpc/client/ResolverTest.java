package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.client.Node.Work;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.ChildJvm;
import org.writablerpc.testing.Eventually;

class ResolverTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private final List<Node> nodes = Node.start(rig, 2);
  private final Node first = nodes.get(0);
  private final Node second = nodes.get(1);
  private Consumer<Collection<? extends SocketAddress>> listener;

  @Test
  void callsWaitForTheFirstReport() {
    first.gate.complete(null);
    CompletableFuture<Integer> call = proxy().held();
    rig.clock.settle();
    assertFalse(call.isDone());

    report(first);

    assertEquals(first.number, call.join());
  }

  @Test
  void butNotPastTheirDeadline() {
    CompletableFuture<Integer> call = proxy().held();
    rig.clock.settle();

    rig.clock.advance(Duration.ofSeconds(30));

    neverRan(Status.DEADLINE_EXCEEDED, call, "no connection yet");
  }

  @Test
  void callsFailWhileThereIsNoServer() {
    Work work = proxy();
    CompletableFuture<Integer> waiting = work.held();

    report();

    neverRan(Status.UNAVAILABLE, waiting, "no server is known");
    neverRan(Status.UNAVAILABLE, work::plain, "no server is known");
    report(second);
    assertEquals(second.number, work.plain());
  }

  @Test
  void aNewServerGetsItsShareHoweverOftenItIsListed() {
    Work work = proxy();
    report(first);
    work.plain();

    report(first, second, second);

    Node.connected(work, nodes);
    assertEquals(List.of(), Node.failuresOf(100, work::plain));
    assertEquals(List.of(50, 50), Node.runsOf(nodes));
    assertEquals(1, ServerSeams.connections(second.server));
  }

  @Test
  void aServerThatIsNoLongerListedFinishesItsCallsAndLosesItsConnection() {
    Work work = proxy();
    report(first);
    CompletableFuture<Integer> open = work.held();
    eventually("the call runs", () -> first.runs.get() == 1);

    report(second);

    assertEquals(second.number, work.plain());
    first.gate.complete(null);
    assertEquals(first.number, open.join());
    rig.clock.advance(Duration.ofSeconds(1));
    eventually("the connection closes", () -> ServerSeams.connections(first.server) == 0);
  }

  @Test
  void closingTheClientEndsTheWatch() {
    List<String> events = new ArrayList<>();
    RpcClient client =
        RpcClient.builder().resolver(unused -> () -> events.add("closed")).build();

    client.close();
    client.close();

    assertEquals(List.of("closed"), events);
  }

  @Test
  void aServerIsAnnouncedOnceItListensAndWithdrawnWhileItStillServes() {
    List<Object> events = new ArrayList<>();
    RpcServer server =
        rig.start(RpcServer.builder().register(Name.class, () -> "served").announce(address -> {
          events.add(rig.client(address).proxy(Name.class).get());
          return () -> events.add(rig.client(address).proxy(Name.class).get());
        }));
    assertEquals(List.of("served"), events);

    server.close();

    assertEquals(List.of("served", "served"), events);
  }

  @Test
  void aServerThatCannotBeAnnouncedWithdrawsAndDoesNotStart() {
    AtomicReference<InetSocketAddress> withdrawn = new AtomicReference<>();
    RpcServer.Builder builder = RpcServer.builder()
        .announce(address -> () -> withdrawn.set((InetSocketAddress) address))
        .announce(address -> {
          throw new IOException("no directory");
        });

    assertEquals("no directory", assertThrows(IOException.class, builder::start).getMessage());

    InetSocketAddress address = withdrawn.get();
    assertThrows(
        ConnectException.class, () -> new Socket(address.getAddress(), address.getPort()).close());
  }

  @Test
  void dnsGivesAllAddressesOfANameAndFollowsItsChanges(@TempDir Path folder) throws Exception {
    ChildJvm.run(
        folder,
        WithHostsFile.class,
        "-Djdk.net.hosts.file=" + Files.createFile(folder.resolve("hosts")));
  }

  public interface Name {
    String get();
  }

  /** The hosts file stands in for the name service, which only a new JVM allows. */
  public static final class WithHostsFile {
    private WithHostsFile() {}

    public static void main(String[] args) throws Exception {
      Security.setProperty("networkaddress.cache.ttl", "0");
      Security.setProperty("networkaddress.cache.negative.ttl", "0");
      Path hosts = Path.of(args[0], "hosts");
      try (RpcServer one = serve("127.0.0.1", 0);
          RpcServer two = serve("127.0.0.2", one.address().getPort());
          RpcClient client = RpcClient.builder()
              .resolver(Resolver.dns("fleet.test", two.address().getPort(), Duration.ofMillis(5)))
              .build()) {
        Name name = client.proxy(Name.class);
        neverRan(Status.UNAVAILABLE, name::get, "dns:fleet.test:", "no server is known");

        replace(hosts, "127.0.0.1 fleet.test");
        eventually("the name is found", () -> Node.failuresOf(1, name::get).isEmpty());

        replace(hosts, "127.0.0.1 fleet.test", "127.0.0.2 fleet.test");
        eventually("both answer", () -> answers(name).size() == 2);

        replace(hosts, "127.0.0.2 fleet.test");
        eventually("one is left", () -> answers(name).equals(Set.of("127.0.0.2")));

        replace(hosts);
        // A resolver that has never found the name reports each failed lookup, at the same pace.
        CountDownLatch failedLookups = new CountDownLatch(10);
        try (AutoCloseable witness = Resolver.dns("fleet.test", 1, Duration.ofMillis(5))
            .watch(found -> failedLookups.countDown())) {
          Eventually.await(failedLookups);
        }
        assertTrue(answers(name).contains("127.0.0.2"));

        two.close();
        neverRan(Status.UNAVAILABLE, name::get, "fleet.test:", "(127.0.0.2)");
      }
      eventually(
          "the lookups end",
          () -> Thread.getAllStackTraces().keySet().stream()
              .noneMatch(thread -> thread.getName().equals("wrpc-dns")));
    }

    private static RpcServer serve(String host, int port) throws IOException {
      return RpcServer.builder()
          .bind(host, port)
          .register(Name.class, () -> host)
          .start();
    }

    private static Set<String> answers(Name name) {
      return new HashSet<>(Stream.generate(name::get).limit(250).toList());
    }

    private static void replace(Path hosts, String... lines) throws IOException {
      Path next = Files.write(hosts.resolveSibling("next"), List.of(lines));
      Files.move(next, hosts, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private Work proxy() {
    return Node.proxyOnClock(rig, RpcClient.builder().resolver(given -> {
      listener = given;
      return () -> {};
    }));
  }

  private void report(Node... listed) {
    listener.accept(Stream.of(listed).map(Node::address).toList());
  }
}
