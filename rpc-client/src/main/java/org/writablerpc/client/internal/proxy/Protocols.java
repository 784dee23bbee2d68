package org.writablerpc.client.internal.proxy;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.internal.classes.TypeRules;

/**
 * The interfaces that one client has inspected, so that a further proxy gets codecs that are already
 * up to speed. Thread-safe.
 *
 * <p>Codecs keep the classes that they have met. So only their proxies keep them alive, and a thread
 * with another context loader, such as a plugin's, gets its own.
 */
public final class Protocols {
  private final Limits limits;
  private final Map<Class<?>, Inspection> latest = Collections.synchronizedMap(new WeakHashMap<>());

  /** A protocol, and all that decides how its codecs behave. */
  private record Inspection(
      WeakReference<Protocol> protocol,
      WeakReference<@Nullable ClassLoader> contextLoader,
      WeakReference<ClassLoader> loader,
      TypeRules rules,
      int maxDepth) {}

  public Protocols(Limits limits) {
    this.limits = limits;
  }

  /** The configuration must be the same one each time, or else each time a new one. */
  @SuppressWarnings("ReferenceEquality") // Rules are replaced whenever they change.
  public Protocol get(Class<?> type, Configuration conf) {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    ClassLoader loader = conf.getClassLoader();
    TypeRules rules = TypeRules.of(conf);
    int maxDepth = limits.maxDepth(conf);
    Inspection known = latest.get(type);
    Protocol protocol = known != null
            && known.contextLoader.refersTo(context)
            && known.loader.refersTo(loader)
            && known.rules == rules
            && known.maxDepth == maxDepth
        ? known.protocol.get()
        : null;
    if (protocol == null) {
      protocol = inspectAnew(type, conf);
      latest.put(
          type,
          new Inspection(
              new WeakReference<>(protocol),
              new WeakReference<>(context),
              new WeakReference<>(loader),
              rules,
              maxDepth));
    }
    return protocol;
  }

  public Protocol inspectAnew(Class<?> type, Configuration conf) {
    return Protocol.of(type, conf, limits.maxDepth(conf));
  }
}
