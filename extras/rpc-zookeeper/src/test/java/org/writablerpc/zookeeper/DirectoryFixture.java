package org.writablerpc.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcException;
import org.writablerpc.server.Announcer;
import org.writablerpc.server.RpcServer;

/** Servers, clients and watches under one path of a real ZooKeeper. */
@Timeout(60)
abstract class DirectoryFixture {
  static final String PATH = "/services/name";
  static final int SHORT_MILLIS = 2000;

  public interface Name {
    String get();
  }

  @RegisterExtension
  final Ensemble ensemble = new Ensemble();

  CuratorFramework curator() {
    return ensemble.curator(Ensemble.LONG_MILLIS);
  }

  static ZooKeeperDirectory directory(CuratorFramework curator) {
    return new ZooKeeperDirectory(curator, PATH);
  }

  RpcServer serve(String name, CuratorFramework curator) throws IOException {
    return serve(directory(curator).announcer(), () -> name);
  }

  RpcServer serve(Announcer announcer, Name name) throws IOException {
    return ensemble.closing(
        RpcServer.builder().register(Name.class, name).announce(announcer).start());
  }

  Name proxy(CuratorFramework curator) {
    return ensemble
        .closing(RpcClient.builder().resolver(directory(curator).resolver()).build())
        .proxy(Name.class);
  }

  BlockingQueue<List<String>> watch(CuratorFramework curator) {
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

  static void put(CuratorFramework curator, String node, String text) throws Exception {
    curator.create().creatingParentsIfNeeded().forPath(PATH + "/" + node, text.getBytes(UTF_8));
  }

  static List<String> entries(CuratorFramework curator) throws Exception {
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

  static boolean isServed(Name name) {
    try {
      return name.get() != null;
    } catch (RpcException e) {
      return false;
    }
  }

  static Set<String> answers(Name name) {
    return Stream.generate(name::get).limit(30).collect(toSet());
  }

  static <T> Future<T> inThread(Callable<T> action) {
    FutureTask<T> task = new FutureTask<>(action);
    new Thread(task).start();
    return task;
  }

  /** The test's timeout turns a hang into a failure. */
  static void eventually(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(5);
    }
  }

  static void assertFails(Class<? extends Exception> type, Executable action, String... mentions) {
    String message = assertThrows(type, action).getMessage();
    assertTrue(Stream.of(mentions).allMatch(message::contains), message);
  }
}
