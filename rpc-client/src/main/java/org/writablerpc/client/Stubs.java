package org.writablerpc.client;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;

/** What a proxy shares with its views: a stub for each method, and whether it is stopped. */
final class Stubs {
  private final Map<Method, Stub> byMethod = new HashMap<>();
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final Runnable onStop;
  private final Client client;

  /** Also what keeps it among the client's {@link Protocols}. */
  private final Protocol protocol;

  Stubs(Client client, Protocol protocol, Runnable onStop) {
    this.client = client;
    this.protocol = protocol;
    this.onStop = onStop;
    for (RemoteMethod method : protocol.methods()) {
      byMethod.put(method.method(), new Stub(client, protocol, method, stopped));
    }
  }

  /** Null for a method that is local to the proxy. */
  @Nullable
  Stub find(Method method) {
    return byMethod.get(method);
  }

  void stop() {
    if (stopped.compareAndSet(false, true)) {
      onStop.run();
    }
  }

  @Override
  public String toString() {
    return "Proxy for " + protocol.name() + " version " + protocol.version() + " at "
        + client.servers;
  }
}
