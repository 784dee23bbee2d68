package org.writablerpc.zookeeper;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real ZooKeeper on loopback for each test, and what the test opens beside it. */
final class Ensemble implements BeforeEachCallback, AfterEachCallback {
  /** Longer than a test may take, so that only withdrawing can remove a node. */
  static final int LONG_MILLIS = 120_000;

  private static final int TICK_MILLIS = 100;

  TestingServer zooKeeper;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @Override
  public void beforeEach(ExtensionContext context) throws Exception {
    zooKeeper = start(freePort(), Files.createTempDirectory("zookeeper").toFile());
  }

  /** Fills a new ZooKeeper. */
  interface Content {
    void write(CuratorFramework curator) throws Exception;
  }

  /** Has ZooKeeper come back with nothing but this content, written before any client returns. */
  void replaceData(Content content) throws Exception {
    int port = zooKeeper.getPort();
    File data = Files.createTempDirectory("zookeeper").toFile();
    TestingServer old = zooKeeper;
    zooKeeper = start(freePort(), data);
    try (CuratorFramework writer = curator(LONG_MILLIS)) {
      content.write(writer);
    }
    zooKeeper.stop();
    old.stop();
    zooKeeper = start(port, data);
  }

  private TestingServer start(int port, File data) throws Exception {
    Map<String, Object> settings =
        Map.of("clientPortAddress", "127.0.0.1", "maxSessionTimeout", "" + LONG_MILLIS);
    // A lone server opens no election or quorum port.
    InstanceSpec spec =
        new InstanceSpec(data, port, port, port, true, 1, TICK_MILLIS, 0, settings, "127.0.0.1");
    return closing(new TestingServer(spec, true));
  }

  /** A client with a session of its own, not yet started. */
  CuratorFramework newCurator(int sessionMillis, int connectionMillis) {
    return closing(builder(sessionMillis, connectionMillis).build());
  }

  CuratorFrameworkFactory.Builder builder(int sessionMillis, int connectionMillis) {
    return CuratorFrameworkFactory.builder()
        .connectString(zooKeeper.getConnectString())
        .sessionTimeoutMs(sessionMillis)
        .connectionTimeoutMs(connectionMillis)
        .retryPolicy(new RetryOneTime(10))
        .defaultData(new byte[0]);
  }

  CuratorFramework curator(int sessionMillis) {
    CuratorFramework curator = newCurator(sessionMillis, 20_000);
    curator.start();
    return curator;
  }

  /** Closes something after the test, before all that was opened earlier. */
  <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
