package org.writablerpc.client.internal.proxy;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.writablerpc.client.internal.call.CallContext;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.transport.WireFormat;

/** What a proxy shares with its views: an invoker for each method, and whether it is stopped. */
public final class ProxyMethods {
  private final Map<Method, MethodInvoker> byMethod = new HashMap<>();
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final Runnable onStop;
  private final CallContext context;

  /** Also what keeps it among the client's {@link Protocols}. */
  private final Protocol protocol;

  public ProxyMethods(
      CallContext context, WireFormat.Caller wire, Protocol protocol, Runnable onStop) {
    this.context = context;
    this.protocol = protocol;
    this.onStop = onStop;
    for (RemoteMethod method : protocol.methods()) {
      byMethod.put(
          method.method(),
          new MethodInvoker(
              context, protocol.name(), method, wire.call(protocol, method), stopped::get));
    }
  }

  /** Null for a method that is local to the proxy. */
  @Nullable
  MethodInvoker find(Method method) {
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
        + context.client().servers();
  }
}
