package org.writablerpc.client;

import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.spi.Wire;
import org.writablerpc.core.internal.transport.Addresses;
import org.writablerpc.io.Configuration;

/** The clients behind {@link RPC#getProxy}: one an address, open while it has proxies. */
final class SharedClients {
  private static final ClientSettings SETTINGS = RpcClient.builder().settings();

  /** One bound for all, in which a stalled server cannot take the others' room. */
  private static final MemoryBudget BUDGET = new MemoryBudget(SETTINGS.limits().maxHeldBytes());

  /** Guarded by the class. Keyed by the address as written, since a name's answer may change. */
  private static final Map<String, Shared> BY_ADDRESS = new HashMap<>();

  private static final class Shared {
    final Client client;
    int proxies;

    Shared(Client client) {
      this.client = client;
    }
  }

  private SharedClients() {}

  static synchronized Client acquire(InetSocketAddress address) {
    Shared shared = BY_ADDRESS.get(Addresses.describe(Addresses.check(address)));
    if (shared == null) {
      shared = new Shared(new Client(
          SETTINGS,
          Wire.standard().newCaller(new Configuration()),
          new Servers(List.of(address)),
          BUDGET.newAccount(),
          ClientLoops.SHARED));
      BY_ADDRESS.put(shared.client.servers.toString(), shared);
    }
    shared.proxies++;
    return shared.client;
  }

  static void release(Client client) {
    synchronized (SharedClients.class) {
      if (--Objects.requireNonNull(BY_ADDRESS.get(client.servers.toString())).proxies > 0) {
        return;
      }
      BY_ADDRESS.remove(client.servers.toString());
    }
    client.close();
  }
}
