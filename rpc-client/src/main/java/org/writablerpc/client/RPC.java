package org.writablerpc.client;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.writablerpc.client.internal.ClientEngine;
import org.writablerpc.client.internal.proxy.Protocols;
import org.writablerpc.client.internal.proxy.ProxyHandler;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.call.SecurityDemands;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.io.Configuration;

/**
 * Makes and stops proxies with default settings; {@link RpcClient} makes those with others.
 *
 * <p>A proxy is thread-safe. Proxies to one address share a connection, which is made on first use,
 * made again when it is lost, and closed when the last of them is stopped.
 */
public final class RPC {
  private static final long PROBE_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private RPC() {}

  /**
   * Returns a proxy for the protocol at that address. Nothing is sent until it is called.
   *
   * @throws IllegalArgumentException if the protocol has a signature that cannot be sent
   */
  public static <T> T getProxy(Class<T> protocol, InetSocketAddress address) {
    return shared(protocol, address, known -> known.get(protocol, new Configuration()));
  }

  /**
   * As {@link #getProxy(Class, InetSocketAddress)}, for a given version of the protocol. Each call
   * inspects the interface under the configuration as it is then, so keep the proxy.
   *
   * @param conf what Writables are given, which further classes replies may bring, and the adapted
   *     types
   */
  public static <T> T getProxy(
      Class<T> protocol, long version, InetSocketAddress address, Configuration conf) {
    SecurityDemands.check(conf, new SecurityDemands.Provided(false, false, false, false));
    return shared(protocol, address, known -> {
      Protocol inspected = known.inspectAnew(protocol, conf);
      return inspected.as(inspected.name(), version);
    });
  }

  /**
   * Waits until a server at that address serves the protocol, and returns a proxy for it.
   *
   * @throws RpcException if no server answers in time ({@code DEADLINE_EXCEEDED}, with the last
   *     failure as its cause), or the one that does lacks the protocol or its version
   */
  public static <T> T waitForProxy(Class<T> protocol, InetSocketAddress address, Duration timeout) {
    long nanos = Limits.positiveNanos(timeout, "timeout");
    Await probe = shared(Await.class, address, known -> {
      Protocol wanted = known.get(protocol, new Configuration());
      return known.get(Await.class, new Configuration()).as(wanted.name(), wanted.version());
    });
    try {
      awaitAnswer(probe, nanos);
      return getProxy(protocol, address);
    } finally {
      stopProxy(probe);
    }
  }

  /**
   * Stops a proxy and all views of it. Later calls throw {@link RpcException}, and calls still open
   * fail if that closes their connection. Stopping a proxy again does nothing.
   */
  public static void stopProxy(Object proxy) {
    ProxyHandler.of(proxy).stop();
  }

  /** Returns a view of a proxy whose calls each have this timeout. Cheap enough for one call. */
  public static <T> T withTimeout(T proxy, Duration timeout) {
    long nanos = Limits.positiveNanos(timeout, "timeout");
    return ProxyHandler.of(proxy).withTimeout(nanos).newProxyLike(proxy);
  }

  /** Returns a view of a proxy whose calls carry this header. Cheap enough for one call. */
  public static <T> T withHeader(T proxy, String name, String value) {
    return ProxyHandler.of(proxy).withHeader(name, value).newProxyLike(proxy);
  }

  private static <T> T shared(
      Class<T> type, InetSocketAddress address, Function<Protocols, Protocol> inspection) {
    ClientEngine client = SharedClients.acquire(address);
    try {
      Protocol protocol = inspection.apply(client.protocols());
      return client.newProxy(type, protocol, () -> SharedClients.release(client));
    } catch (RuntimeException | Error e) {
      SharedClients.release(client);
      throw e;
    }
  }

  /** A method that no protocol has: a server that says so has the protocol and the version. */
  interface Await {
    @SuppressWarnings("IdentifierName")
    void $server();
  }

  /** The probe's failure, under the name of what the user called. */
  private static RpcException renamed(RpcException e) {
    String message = String.valueOf(e.getMessage()).replace("Await.$server", "waitForProxy");
    return CallFailures.mark(new RpcException(e.status(), message, false, e.getCause()));
  }

  private static void awaitAnswer(Await probe, long nanos) {
    long end = System.nanoTime() + nanos;
    RpcException last = null;
    for (long left = nanos; left > 0; left = end - System.nanoTime()) {
      try {
        withTimeout(probe, Duration.ofNanos(left)).$server();
        return;
      } catch (RpcException e) {
        switch (e.status()) {
          case NO_SUCH_METHOD -> {
            return;
          }
          case UNAVAILABLE, OVERLOADED -> last = renamed(e);
          case DEADLINE_EXCEEDED -> last = last == null ? renamed(e) : last;
          default -> throw renamed(e);
        }
      }
      LockSupport.parkNanos(Math.min(PROBE_GAP_NANOS, end - System.nanoTime()));
    }
    throw CallFailures.mark(new RpcException(
        Status.DEADLINE_EXCEEDED,
        "No server answered within %d ms: %s"
            .formatted(TimeUnit.NANOSECONDS.toMillis(nanos), last == null ? "" : last.getMessage()),
        false,
        last));
  }
}
