package org.writablerpc.zookeeper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcException;
import org.writablerpc.server.Announcer;
import org.writablerpc.server.RpcServer;

class ZooKeeperDirectoryTest extends DirectoryFixture {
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
  void aServerAnnouncesItselfAgainAfterItsSessionHasExpired() throws Exception {
    CuratorFramework observer = curator();
    CuratorFramework own = ensemble.curator(SHORT_MILLIS);
    serve("a", own);
    Name name = proxy(observer);
    assertEquals("a", name.get()); // Else the client's first list could fall into the gap.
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
}
