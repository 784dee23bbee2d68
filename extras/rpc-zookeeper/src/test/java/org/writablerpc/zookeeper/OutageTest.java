package org.writablerpc.zookeeper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.state.ConnectionState;
import org.junit.jupiter.api.Test;
import org.writablerpc.server.RpcServer;

/** ZooKeeper goes away, and comes back. */
class OutageTest extends DirectoryFixture {
  @Test
  void aClientKeepsItsListThroughAnOutageThatEndsEverySession() throws Exception {
    CuratorFramework observer = curator();
    CuratorFramework clients = ensemble.curator(SHORT_MILLIS);
    serve("a", ensemble.curator(SHORT_MILLIS));
    Name name = proxy(clients);
    assertEquals("a", name.get());
    CompletableFuture<Void> lost = when(clients, ConnectionState.LOST);

    ensemble.zooKeeper.stop();
    eventually(() -> name.get().equals("a") && lost.isDone());
    ensemble.zooKeeper.restart();

    serve("b", observer);
    eventually(() -> answers(name).equals(Set.of("a", "b")));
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

    assertListedUntil("one 1", "three 3", reports);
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
  void aWatchThatBeganInAnOutageAlsoKeepsAServerThatVanishes() throws Exception {
    CuratorFramework curator = curator();
    put(curator, "first", "one:1");
    put(curator, "second", "two:2");
    CompletableFuture<Void> back = when(curator, ConnectionState.RECONNECTED);
    stopZooKeeperUnder(curator);
    BlockingQueue<List<String>> reports = watch(curator);
    ensemble.zooKeeper.restart();
    back.get();
    eventually(() -> reports.take().equals(List.of("one 1", "two 2")));

    curator.delete().forPath(PATH + "/first");
    put(curator, "third", "three:3");

    assertListedUntil("one 1", "three 3", reports);
  }

  @Test
  void aRemovalIsNotBelievedWhileZooKeeperIsAwayAgain() throws Exception {
    CuratorFramework curator = ensemble.curator(SHORT_MILLIS);
    CuratorFramework writer = curator();
    put(writer, "first", "one:1");
    BlockingQueue<List<String>> reports = watch(curator);
    assertEquals(List.of("one 1"), reports.take());
    writer.delete().forPath(PATH + "/first");
    eventually(() -> entries(curator).isEmpty());

    stopZooKeeperUnder(curator);

    reports.clear(); // On a stalled machine the timeout may have passed before the outage.
    assertNull(reports.poll(3 * SHORT_MILLIS / 2, TimeUnit.MILLISECONDS));
  }

  @Test
  void aClientFindsTheNewServerWhenZooKeeperHasLostItsData() throws Exception {
    CuratorFramework curator = ensemble.curator(SHORT_MILLIS);
    put(curator, "first", "one:1");
    BlockingQueue<List<String>> reports = watch(curator);
    assertEquals(List.of("one 1"), reports.take());

    ensemble.replaceData(other -> put(other, "second", "two:2"));

    eventually(() -> reports.take().equals(List.of("two 2")));
  }

  private static void assertListedUntil(
      String listed, String last, BlockingQueue<List<String>> reports) throws Exception {
    List<String> report;
    do {
      report = reports.take();
      assertTrue(report.contains(listed), report.toString());
    } while (!report.contains(last));
  }

  private void stopZooKeeperUnder(CuratorFramework curator) throws Exception {
    CompletableFuture<Void> away = when(curator, ConnectionState.SUSPENDED);
    ensemble.zooKeeper.stop();
    away.get();
  }

  private void restartZooKeeperUnder(CuratorFramework curator) throws Exception {
    CompletableFuture<Void> back = when(curator, ConnectionState.RECONNECTED);
    ensemble.zooKeeper.restart();
    back.get();
  }

  private static CompletableFuture<Void> when(CuratorFramework curator, ConnectionState awaited) {
    CompletableFuture<Void> reached = new CompletableFuture<>();
    curator.getConnectionStateListenable().addListener((client, state) -> {
      if (state == awaited) {
        reached.complete(null);
      }
    });
    return reached;
  }
}
