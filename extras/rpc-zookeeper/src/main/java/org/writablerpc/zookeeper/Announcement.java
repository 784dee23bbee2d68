package org.writablerpc.zookeeper;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.curator.framework.state.ConnectionStateListener;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.writablerpc.core.internal.loop.LibraryThreads;

/**
 * Keeps one server listed until it is closed. A thread of its own does all that blocks.
 *
 * <p>The thread polls, since ZooKeeper has no watch for a change of an ACL.
 */
final class Announcement implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperDirectory.class);
  private static final long POLL_MILLIS = 1000;
  private static final long RACE_MILLIS = 20;
  private static final int MOST_RACES = 50;
  private static final long WITHDRAW_MILLIS = 2000;

  private final CuratorFramework curator;
  private final ServerNode node;
  private final String place;
  private final Semaphore wakeUps = new Semaphore(0);
  private final CompletableFuture<Boolean> listed = new CompletableFuture<>();
  private final FutureTask<Boolean> life = new FutureTask<>(this::keepListed);
  private volatile boolean closing;

  // Accessed only on the announcement's thread.
  private @Nullable String lastProblem;
  private long racesLost;

  private Announcement(CuratorFramework curator, ServicePath path, InetSocketAddress address) {
    this.curator = curator;
    node = new ServerNode(path, Entries.write(address));
    place = path + " in ZooKeeper at " + curator.getZookeeperClient().getCurrentConnectionString();
  }

  static Announcement make(CuratorFramework curator, ServicePath path, InetSocketAddress address)
      throws IOException {
    Announcement announcement = new Announcement(curator, path, address);
    announcement.start(curator.getZookeeperClient().getConnectionTimeoutMs());
    return announcement;
  }

  private void start(int timeoutMillis) throws IOException {
    newThread(life).start();
    String failure = "Cannot announce the server under " + place;
    try {
      listed.get(timeoutMillis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      stop();
      throw new IOException(failure + " within " + timeoutMillis + " ms: ZooKeeper is away", e);
    } catch (ExecutionException e) {
      stop();
      throw new IOException(failure + ": " + describe(e.getCause()), e.getCause());
    } catch (InterruptedException e) {
      stop();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while announcing the server under " + place);
    }
  }

  private static Thread newThread(Runnable task) {
    return LibraryThreads.create(task, "wrpc-zookeeper", Announcement.class.getClassLoader());
  }

  private boolean keepListed() throws Exception {
    ConnectionStateListener returns = (client, state) -> wakeUps.release();
    curator.getConnectionStateListenable().addListener(returns);
    try {
      while (!closing && isCuratorOpen()) {
        if (wakeUps.tryAcquire(refresh(), TimeUnit.MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } finally {
      curator.getConnectionStateListenable().removeListener(returns);
    }
    withdraw();
    return true;
  }

  /** Returns the milliseconds until the next turn. */
  private long refresh() {
    try {
      if (curator.getZookeeperClient().isConnected()) {
        node.refresh(curator.getZookeeperClient().getZooKeeper());
        listed.complete(true);
        lastProblem = null;
        racesLost = 0;
      }
    } catch (KeeperException e) {
      switch (e.code()) {
        case NONODE, NODEEXISTS, NOTEMPTY, BADVERSION -> {
          if (++racesLost <= MOST_RACES) {
            return RACE_MILLIS; // Another server is probably setting up the same path.
          }
          report(e);
        }
        case CONNECTIONLOSS, SESSIONEXPIRED, SESSIONMOVED, OPERATIONTIMEOUT, REQUESTTIMEOUT -> {}
        default -> report(e);
      }
    } catch (Exception e) {
      report(e);
    }
    return POLL_MILLIS;
  }

  private void report(Exception failure) {
    String problem = describe(failure);
    if (!listed.completeExceptionally(failure)
        && !listed.isCompletedExceptionally()
        && isCuratorOpen()
        && !problem.equals(lastProblem)) {
      LOG.warn("Cannot keep the server's node under {} up to date: {}", place, problem);
    }
    lastProblem = problem;
  }

  private static String describe(@Nullable Throwable failure) {
    if (failure instanceof KeeperException.NoAuthException) {
      return "ZooKeeper does not let this client write there";
    }
    if (failure instanceof KeeperException.InvalidACLException) {
      return "ZooKeeper does not let this client write there without credentials, or Curator's"
          + " ACLProvider allows nothing that the parent's ACL does";
    }
    return failure instanceof UnusableAclException unusable
        ? String.valueOf(unusable.getMessage())
        : String.valueOf(failure);
  }

  private void withdraw() throws Exception {
    try {
      if (isCuratorOpen()) {
        curator.usingNamespace(null).delete().guaranteed().forPath(node.name);
      }
    } catch (KeeperException.NoNodeException e) {
      // Its session has ended, or it was never made.
    }
  }

  private boolean isCuratorOpen() {
    return curator.getState() == CuratorFrameworkState.STARTED;
  }

  private void stop() {
    closing = true;
    wakeUps.release();
  }

  /** Waits only briefly. A ZooKeeper that is away must not hold up the drain. */
  @Override
  public void close() throws IOException {
    stop();
    try {
      life.get(WITHDRAW_MILLIS, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException(
          "The server stays under " + place + " until that answers or the session ends", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
