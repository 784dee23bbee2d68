package org.writablerpc.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcException;
import org.writablerpc.server.Announcer;
import org.writablerpc.server.RpcServer;

@Timeout(60)
class ZooKeeperDirectoryTest {
  private static final String PATH = "/services/name";
  private static final int SHORT_MILLIS = 2000;

  public interface Name {
    String get();
  }

  @RegisterExtension
  final Ensemble ensemble = new Ensemble();

  @Test
  void aClientFollowsTheServersAsTheyComeAndGo() throws Exception {
    Name name = proxy(curator());
    assertFails(RpcException.class, name::get, "zookeeper:" + PATH, "no server is known");

    RpcServer a = serve("a", curator());
    eventually(() -> isServed(name));
    serve("b", curator());
    serve("c", curator());
    eventually(() -> answers(name).equals(Set.of("a", "b", "c")));

    a.close();
    eventually(() -> answers(name).equals(Set.of("b", "c")));
  }

  @Test
  void aServerWithdrawsBeforeItDrains() throws Exception {
    CuratorFramework curator = curator();
    CompletableFuture<String> started = new CompletableFuture<>();
    CompletableFuture<String> answer = new CompletableFuture<>();
    RpcServer server = serve(directory(curator).announcer(), () -> {
      started.complete("");
      return answer.join();
    });
    assertEquals(List.of("127.0.0.1:" + server.address().getPort()), entries(curator));
    Future<String> call = inThread(proxy(curator)::get);
    started.get();

    Future<?> closed = inThread(Executors.callable(server::close));

    eventually(() -> entries(curator).isEmpty());
    assertFalse(closed.isDone());
    answer.complete("finished");
    assertEquals("finished", call.get());
    closed.get();
  }

  @Test
  void aClientKeepsItsListThroughAnOutageThatEndsEverySession() throws Exception {
    CuratorFramework observer = curator();
    CuratorFramework clients = ensemble.curator(SHORT_MILLIS);
    serve("a", ensemble.curator(SHORT_MILLIS));
    Name name = proxy(clients);
    assertEquals("a", name.get());
    CompletableFuture<Void> lost = new CompletableFuture<>();
    clients.getConnectionStateListenable().addListener((client, state) -> {
      if (state == ConnectionState.LOST) {
        lost.complete(null);
      }
    });

    ensemble.zooKeeper.stop();
    eventually(() -> name.get().equals("a") && lost.isDone());
    ensemble.zooKeeper.restart();

    serve("b", observer);
    eventually(() -> answers(name).equals(Set.of("a", "b")));
  }

  @Test
  void aServerAnnouncesItselfAgainAfterItsSessionHasExpired() throws Exception {
    CuratorFramework observer = curator();
    CuratorFramework own = ensemble.curator(SHORT_MILLIS);
    serve("a", own);
    Name name = proxy(observer);
    String node = PATH + "/" + observer.getChildren().forPath(PATH).get(0);
    long session = observer.checkExists().forPath(node).getEphemeralOwner();

    own.getZookeeperClient().getZooKeeper().getTestable().injectSessionExpiration();

    eventually(() -> {
      assertEquals("a", name.get());
      Stat stat = observer.checkExists().forPath(node);
      return stat != null && stat.getEphemeralOwner() != session;
    });
    assertEquals("a", name.get());
  }

  @Test
  void aListThatIsEmptyOnlyForAMomentIsNotReported() throws Exception {
    CuratorFramework curator = curator();
    put(curator, "first", "one:1");
    BlockingQueue<List<String>> reports = watch(curator);
    assertEquals(List.of("one 1"), reports.take());

    curator.delete().forPath(PATH + "/first");
    put(curator, "second", "two:2");

    assertEquals(List.of("two 2"), reports.take());
  }

  @Test
  void aServerThatVanishesJustAfterAnOutageStaysListed() throws Exception {
    CuratorFramework curator = curator();
    put(curator, "first", "one:1");
    put(curator, "second", "two:2");
    BlockingQueue<List<String>> reports = watch(curator);
    assertEquals(List.of("one 1", "two 2"), reports.take());
    restartZooKeeperUnder(curator);

    curator.delete().forPath(PATH + "/first");
    put(curator, "third", "three:3");

    List<String> report;
    do {
      report = reports.take();
      assertTrue(report.contains("one 1"), report.toString());
    } while (!report.contains("three 3"));
  }

  @Test
  void aServerThatStaysAwayAfterAnOutageDoesNot() throws Exception {
    CuratorFramework curator = ensemble.curator(SHORT_MILLIS);
    put(curator, "first", "one:1");
    put(curator, "second", "two:2");
    BlockingQueue<List<String>> reports = watch(curator);
    assertEquals(List.of("one 1", "two 2"), reports.take());
    restartZooKeeperUnder(curator);

    curator().delete().forPath(PATH + "/first");

    eventually(() -> reports.take().equals(List.of("two 2")));
  }

  private void restartZooKeeperUnder(CuratorFramework curator) throws Exception {
    CompletableFuture<Void> back = new CompletableFuture<>();
    curator.getConnectionStateListenable().addListener((client, state) -> {
      if (state == ConnectionState.RECONNECTED) {
        back.complete(null);
      }
    });
    ensemble.zooKeeper.restart();
    back.get();
  }

  @Test
  void aListThatStaysEmptyIs() throws Exception {
    CuratorFramework curator = curator();
    put(curator, "first", "one:1");
    BlockingQueue<List<String>> reports = watch(ensemble.curator(SHORT_MILLIS));
    assertEquals(List.of("one 1"), reports.take());

    curator.delete().forPath(PATH + "/first");

    assertEquals(List.of(), reports.take());
  }

  @Test
  void nodesThatHoldNoAddressAreIgnored() throws Exception {
    CuratorFramework curator = curator();
    put(curator, "a", "my_host:80\r\n");
    put(curator, "a/nested", "nested:80");
    put(curator, "b", "[::1]:65535");
    put(curator, "c", "host:65536");
    put(curator, "d", "{\"port\":80}");
    curator.create().forPath(PATH + "/e", null);

    assertEquals(List.of("::1 65535", "my_host 80"), watch(curator).take());
  }

  @Test
  void aServerCanBeListedUnderAName() throws Exception {
    CuratorFramework curator = curator();
    RpcServer server = serve(directory(curator).announcer("fleet.test"), () -> "named");

    assertEquals(List.of("fleet.test:" + server.address().getPort()), entries(curator));
    assertEquals("named", proxy(curator).get());
  }

  @Test
  void aServerClosesWhileZooKeeperIsAwayAndIsUnlistedWhenItReturns() throws Exception {
    CuratorFramework curator = ensemble.newCurator(Ensemble.LONG_MILLIS, Ensemble.LONG_MILLIS);
    curator.start();
    RpcServer server = serve("a", curator);
    ensemble.zooKeeper.stop();

    server.close();

    ensemble.zooKeeper.restart();
    curator.blockUntilConnected();
    eventually(() -> entries(curator).isEmpty());
  }

  @Test
  void aServerDoesNotStartWhileZooKeeperIsAway() throws Exception {
    CuratorFramework curator = ensemble.newCurator(SHORT_MILLIS, 200);
    ensemble.zooKeeper.stop();
    curator.start();

    assertFails(IOException.class, () -> serve("a", curator), PATH, "ZooKeeper is away");
  }

  @Test
  void mistakesAreNamed() {
    ZooKeeperDirectory directory = directory(ensemble.newCurator(SHORT_MILLIS, SHORT_MILLIS));
    Announcer announcer = directory.announcer();

    assertFails(IllegalArgumentException.class, () -> directory.announcer("host:80"), "port");
    assertFails(
        IllegalStateException.class,
        () -> announcer.announce(new InetSocketAddress(80)),
        "announcer(host)");
    assertFails(
        IllegalStateException.class,
        () -> announcer.announce(UnixDomainSocketAddress.of("socket")),
        "a host and a port");
    assertFails(
        IllegalStateException.class,
        () -> RpcClient.builder().resolver(directory.resolver()).build(),
        "must be started");
  }

  @Test
  void theseTestsZooKeeperListensOnOneAddressOnly() {
    assertThrows(
        ConnectException.class,
        () -> new Socket(
                InetAddress.getByAddress(new byte[] {127, 0, 0, 2}), ensemble.zooKeeper.getPort())
            .close());
  }

  private CuratorFramework curator() {
    return ensemble.curator(Ensemble.LONG_MILLIS);
  }

  private static ZooKeeperDirectory directory(CuratorFramework curator) {
    return new ZooKeeperDirectory(curator, PATH);
  }

  private RpcServer serve(String name, CuratorFramework curator) throws IOException {
    return serve(directory(curator).announcer(), () -> name);
  }

  private RpcServer serve(Announcer announcer, Name name) throws IOException {
    return ensemble.closing(
        RpcServer.builder().register(Name.class, name).announce(announcer).start());
  }

  private Name proxy(CuratorFramework curator) {
    return ensemble
        .closing(RpcClient.builder().resolver(directory(curator).resolver()).build())
        .proxy(Name.class);
  }

  private BlockingQueue<List<String>> watch(CuratorFramework curator) {
    BlockingQueue<List<String>> reports = new LinkedBlockingQueue<>();
    ensemble.closing(directory(curator)
        .resolver()
        .watch(addresses -> reports.add(addresses.stream()
            .map(InetSocketAddress.class::cast)
            .map(address -> address.getHostString() + " " + address.getPort())
            .sorted()
            .toList())));
    return reports;
  }

  private static void put(CuratorFramework curator, String node, String text) throws Exception {
    curator.create().creatingParentsIfNeeded().forPath(PATH + "/" + node, text.getBytes(UTF_8));
  }

  private static List<String> entries(CuratorFramework curator) throws Exception {
    List<String> entries = new ArrayList<>();
    try {
      for (String child : curator.getChildren().forPath(PATH)) {
        entries.add(new String(curator.getData().forPath(PATH + "/" + child), UTF_8));
      }
    } catch (KeeperException.NoNodeException justWithdrawn) {
      // Then it is no entry.
    }
    return entries;
  }

  private static boolean isServed(Name name) {
    try {
      return name.get() != null;
    } catch (RpcException e) {
      return false;
    }
  }

  private static Set<String> answers(Name name) {
    return Stream.generate(name::get).limit(30).collect(toSet());
  }

  private static <T> Future<T> inThread(Callable<T> action) {
    FutureTask<T> task = new FutureTask<>(action);
    new Thread(task).start();
    return task;
  }

  /** The test's timeout turns a hang into a failure. */
  private static void eventually(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(5);
    }
  }

  private static void assertFails(
      Class<? extends Exception> type, Executable action, String... mentions) {
    String message = assertThrows(type, action).getMessage();
    assertTrue(Stream.of(mentions).allMatch(message::contains), message);
  }
}
