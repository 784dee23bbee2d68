package org.writablerpc.core.internal.loop;

import io.netty.util.concurrent.FastThreadLocal;
import io.netty.util.internal.InternalThreadLocalMap;

/**
 * Takes Netty's thread-locals off an application's thread that has run Netty's code for us. They
 * would keep Netty's class loader, and so a redeployed application's, for as long as the thread lives.
 *
 * <pre>{@code
 * try (var unused = NettyThreadLocals.guard()) {
 *   ...
 * }
 * }</pre>
 */
public enum NettyThreadLocals implements AutoCloseable {
  KEEP,
  REMOVE;

  private static final boolean MAY_BE_UNLOADED = !NettyStartup.isPermanent();

  /** A thread that has them already is inside another guard or is one of ours, and keeps them. */
  public static NettyThreadLocals guard() {
    return MAY_BE_UNLOADED && InternalThreadLocalMap.getIfSet() == null ? REMOVE : KEEP;
  }

  @Override
  public void close() {
    if (this == REMOVE) {
      FastThreadLocal.removeAll();
    }
  }
}
