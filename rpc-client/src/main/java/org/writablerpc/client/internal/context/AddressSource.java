package org.writablerpc.client.internal.context;

import static java.util.stream.Collectors.joining;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.transport.Addresses;

/** The addresses of one client's servers: a fixed list, or a resolver's latest report. */
public final class AddressSource {
  /** Starts a resolver's reports, and returns what ends them. */
  public interface Watcher {
    AutoCloseable watch(Consumer<Collection<? extends SocketAddress>> listener);
  }

  private final @Nullable Watcher resolver;
  private final String description;
  private @Nullable AutoCloseable watch;

  /** Accessed only on the event loop. It is null until the resolver has reported. */
  private @Nullable List<SocketAddress> current;

  public AddressSource(List<SocketAddress> fixed) {
    resolver = null;
    current = fixed;
    description = fixed.stream().map(Addresses::describe).collect(joining(", "));
  }

  public AddressSource(Watcher resolver, String description) {
    this.resolver = resolver;
    this.description = description;
  }

  /** Has each change passed on, on the loop. */
  public void watch(Loop loop, Consumer<List<SocketAddress>> onChange) {
    if (resolver != null) {
      watch = resolver.watch(reported -> {
        List<SocketAddress> addresses = checked(reported);
        loop.execute(() -> {
          current = addresses;
          onChange.accept(addresses);
        });
      });
    }
  }

  public void stopWatching() {
    try {
      if (watch != null) {
        watch.close();
      }
    } catch (Exception e) {
      throw new IllegalStateException("Could not stop watching " + description, e);
    }
  }

  public @Nullable List<SocketAddress> current() {
    return current;
  }

  /** Whether the address's own answer stands. A user's may be long out of date. */
  public boolean isFinal(InetSocketAddress address) {
    return !address.isUnresolved() && (resolver != null || Addresses.isLiteral(address));
  }

  /** For messages. A resolver may give many servers one name, so then the number goes with it. */
  public String describe(SocketAddress address) {
    return address instanceof InetSocketAddress inet && isFinal(inet) && !Addresses.isLiteral(inet)
        ? Addresses.describe(inet) + " (" + inet.getAddress().getHostAddress() + ")"
        : Addresses.describe(address);
  }

  public static List<SocketAddress> checked(Collection<? extends SocketAddress> addresses) {
    return addresses.stream().map(Addresses::check).distinct().toList();
  }

  @Override
  public String toString() {
    return description;
  }
}
