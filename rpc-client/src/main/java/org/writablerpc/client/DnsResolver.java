package org.writablerpc.client;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.writablerpc.client.internal.connection.NameLookup;
import org.writablerpc.core.internal.loop.LibraryThreads;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.transport.Addresses;

/** Looks a name up again and again, on a thread of its own, since the JDK's lookup blocks. */
final class DnsResolver implements Resolver {
  private final InetSocketAddress name;
  private final long refreshNanos;

  DnsResolver(String host, int port, Duration refresh) {
    name = InetSocketAddress.createUnresolved(host, port);
    refreshNanos = Limits.positiveNanos(refresh, "refresh");
  }

  @Override
  public AutoCloseable watch(Consumer<Collection<? extends SocketAddress>> listener) {
    CountDownLatch stopped = new CountDownLatch(1);
    LibraryThreads.create(
            () -> poll(listener, stopped), "wrpc-dns", DnsResolver.class.getClassLoader())
        .start();
    return stopped::countDown;
  }

  private void poll(
      Consumer<Collection<? extends SocketAddress>> listener, CountDownLatch stopped) {
    boolean everFound = false;
    try {
      do {
        try {
          listener.accept(NameLookup.addressesOf(name));
          everFound = true;
        } catch (UnknownHostException e) {
          // The JDK cannot tell a name that is gone from a name service that is away.
          if (!everFound) {
            listener.accept(List.of());
          }
        }
      } while (!stopped.await(refreshNanos, TimeUnit.NANOSECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public String toString() {
    return "dns:" + Addresses.describe(name);
  }
}
