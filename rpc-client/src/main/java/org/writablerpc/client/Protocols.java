package org.writablerpc.client;

import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.writablerpc.core.limits.Limits;
import org.writablerpc.core.protocol.Protocol;
import org.writablerpc.io.Configuration;

/**
 * The interfaces that one client has inspected, so that a further proxy gets codecs that are already
 * up to speed. They are held softly, since a client may outlive their class loader. Thread-safe.
 */
final class Protocols {
  private final Limits limits;
  private final Map<Class<?>, SoftReference<Inspection>> latest =
      Collections.synchronizedMap(new WeakHashMap<>());

  private record Inspection(Protocol protocol, ClassLoader loader) {}

  Protocols(Limits limits) {
    this.limits = limits;
  }

  /** For a configuration that differs from call to call in nothing but its class loader. */
  Protocol get(Class<?> type, Configuration conf) {
    SoftReference<Inspection> held = latest.get(type);
    Inspection known = held == null ? null : held.get();
    if (known == null || known.loader != conf.getClassLoader()) {
      known = new Inspection(inspectAnew(type, conf), conf.getClassLoader());
      latest.put(type, new SoftReference<>(known));
    }
    return known.protocol;
  }

  Protocol inspectAnew(Class<?> type, Configuration conf) {
    return Protocol.of(type, conf, limits.maxDepth(conf));
  }
}
