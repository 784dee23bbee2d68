package org.writablerpc.zookeeper;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.cache.ChildData;
import org.apache.curator.framework.recipes.cache.CuratorCache;
import org.apache.curator.framework.recipes.cache.CuratorCacheListener;
import org.apache.curator.framework.recipes.cache.CuratorCacheStorage;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.framework.state.ConnectionStateListener;
import org.apache.curator.utils.ZKPaths;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports the children of a path to one client. Thread-safe.
 *
 * <p>After an outage ZooKeeper expires all the old sessions at once, and live servers vanish until
 * they have listed themselves again. So two things are believed only once they have lasted for a
 * session timeout with ZooKeeper in reach: a removal soon after an outage, and an empty list.
 */
final class Watch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperDirectory.class);

  private final CuratorFramework curator;
  private final String path;
  private final Consumer<Collection<? extends SocketAddress>> listener;
  private final CuratorCacheStorage storage = CuratorCacheStorage.standard();
  private final CuratorCache cache;
  private final ConnectionStateListener outages = (client, state) -> onConnection(state);

  // Guarded by this.
  private final Map<String, InetSocketAddress> byNode = new LinkedHashMap<>();
  private final Map<String, InetSocketAddress> doubtfullyGone = new LinkedHashMap<>();
  private boolean away;
  private long returns;
  private long doubtfulUntil = System.nanoTime();
  private boolean reporting;
  private long changes;

  Watch(
      CuratorFramework curator,
      String path,
      Consumer<Collection<? extends SocketAddress>> listener) {
    this.curator = curator;
    this.path = path;
    this.listener = listener;
    cache = CuratorCache.builder(curator, path).withStorage(storage).build();
  }

  Watch start() {
    cache
        .listenable()
        .addListener(CuratorCacheListener.builder()
            .forAll((type, before, after) -> onChange(before, after))
            .forInitialized(this::onLoaded)
            .build());
    curator.getConnectionStateListenable().addListener(outages);
    cache.start();
    return this;
  }

  private synchronized void onConnection(ConnectionState state) {
    if (state == ConnectionState.RECONNECTED) {
      returns++;
      // The old sessions expire one timeout after ZooKeeper is back.
      doubtfulUntil = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(2L * sessionMillis());
    }
    away = !state.isConnected();
    if (away) {
      // Else the cache lists the children again only if their count of changes differs, and a
      // ZooKeeper that has lost its data may have counted up to the same number.
      storage.remove(path);
    }
  }

  private synchronized void onLoaded() {
    reporting = true;
    report();
  }

  private synchronized void onChange(@Nullable ChildData before, @Nullable ChildData after) {
    String node = Objects.requireNonNull(after != null ? after : before).getPath();
    if (node.equals(path)
        || !ZKPaths.getPathAndNode(node).getPath().equals(path)
        || ZKPaths.getNodeFromPath(node).equals(ServicePath.KEEPER)) {
      return;
    }
    InetSocketAddress was = byNode.remove(node);
    doubtfullyGone.remove(node);
    if (after != null) {
      Entries.read(Objects.requireNonNullElse(after.getData(), new byte[0]))
          .ifPresentOrElse(
              address -> byNode.put(node, address),
              () -> LOG.warn("Ignoring {} in ZooKeeper, which does not hold host:port", node));
    } else if (was != null && (away || System.nanoTime() - doubtfulUntil < 0)) {
      doubtfullyGone.put(node, was);
      afterSessionTimeout(() -> believeGone(node, was));
    }
    reportChange();
  }

  @SuppressWarnings("ReferenceEquality") // A node that came back and went again has its own timer.
  private synchronized void believeGone(String node, InetSocketAddress was) {
    if (doubtfullyGone.get(node) == was) {
      doubtfullyGone.remove(node);
      reportChange();
    }
  }

  private void reportChange() {
    long change = ++changes;
    if (byNode.isEmpty() && doubtfullyGone.isEmpty()) {
      afterSessionTimeout(() -> reportIfStill(change));
    } else {
      report();
    }
  }

  private void afterSessionTimeout(Runnable task) {
    long returnsBefore = returns;
    CompletableFuture.delayedExecutor(sessionMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> runUnlessInterrupted(task, returnsBefore));
  }

  /** An outage starts the wait again, since no server could list itself meanwhile. */
  private synchronized void runUnlessInterrupted(Runnable task, long returnsBefore) {
    if (reporting && (away || returns != returnsBefore)) {
      afterSessionTimeout(task);
    } else {
      task.run();
    }
  }

  private int sessionMillis() {
    return curator.getZookeeperClient().getLastNegotiatedSessionTimeoutMs();
  }

  private synchronized void reportIfStill(long change) {
    if (changes == change) {
      report();
    }
  }

  private void report() {
    if (reporting) {
      listener.accept(Stream.concat(byNode.values().stream(), doubtfullyGone.values().stream())
          .distinct()
          .toList());
    }
  }

  @Override
  public void close() {
    curator.getConnectionStateListenable().removeListener(outages);
    cache.close();
    synchronized (this) {
      reporting = false;
    }
  }
}
