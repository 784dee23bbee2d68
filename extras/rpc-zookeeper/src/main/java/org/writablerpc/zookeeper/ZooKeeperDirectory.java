package org.writablerpc.zookeeper;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.curator.utils.PathUtils;
import org.writablerpc.client.Resolver;
import org.writablerpc.server.Announcer;

/**
 * The servers of one service, listed under a path in ZooKeeper 3.6 or later. Thread-safe.
 *
 * <pre>{@code
 * ZooKeeperDirectory directory = new ZooKeeperDirectory(curator, "/services/calculator");
 * serverBuilder.announce(directory.announcer());
 * clientBuilder.resolver(directory.resolver());
 * }</pre>
 *
 * <p>Each server is an ephemeral child of the path, holding {@code host:port} in UTF-8. The path is
 * persistent, and no node that is made here grants more than its parent does.
 */
public final class ZooKeeperDirectory {
  private final CuratorFramework curator;
  private final String path;
  private final ServicePath servicePath;

  /**
   * Uses a Curator client, which the caller starts first and closes after the servers and clients.
   *
   * @throws IllegalArgumentException if the path is none that ZooKeeper accepts
   */
  public ZooKeeperDirectory(CuratorFramework curator, String path) {
    this.curator = Objects.requireNonNull(curator, "curator");
    this.path = PathUtils.validatePath(path);
    servicePath = new ServicePath(curator, path);
  }

  /**
   * Lists a server under the IP address that it listens on, which must not be a wildcard.
   *
   * <p>The server does not start unless it is listed within Curator's connection timeout. It lists
   * itself again after an expired session.
   */
  public Announcer announcer() {
    return address -> {
      InetSocketAddress bound = inet(address);
      if (bound.getAddress().isAnyLocalAddress()) {
        throw new IllegalStateException("A server that listens on every interface must say which"
            + " host its clients should call; use announcer(host)");
      }
      return Announcement.make(started(), servicePath, bound);
    };
  }

  /** As {@link #announcer()}, under the name or number that clients should call and TLS verify. */
  public Announcer announcer(String host) {
    if (!Entries.isHost(host)) {
      throw new IllegalArgumentException(
          "\"" + host + "\" is no host name or IP address; give it without a port or brackets");
    }
    return address -> Announcement.make(
        started(),
        servicePath,
        InetSocketAddress.createUnresolved(host, inet(address).getPort()));
  }

  /** Gives a client the listed servers. While ZooKeeper is away, the client keeps its last list. */
  public Resolver resolver() {
    return new Resolver() {
      @Override
      public AutoCloseable watch(Consumer<Collection<? extends SocketAddress>> listener) {
        return new Watch(started(), path, listener).start();
      }

      @Override
      public String toString() {
        return ZooKeeperDirectory.this.toString();
      }
    };
  }

  @Override
  public String toString() {
    return "zookeeper:" + path;
  }

  private CuratorFramework started() {
    if (curator.getState() != CuratorFrameworkState.STARTED) {
      throw new IllegalStateException(
          "The Curator client for " + this + " is " + curator.getState() + "; it must be started");
    }
    return curator;
  }

  private static InetSocketAddress inet(SocketAddress address) {
    if (address instanceof InetSocketAddress inet) {
      return inet;
    }
    throw new IllegalStateException("ZooKeeper can list a host and a port, but not " + address);
  }
}
