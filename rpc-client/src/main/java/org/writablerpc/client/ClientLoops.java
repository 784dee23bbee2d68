package org.writablerpc.client;

import io.netty.util.concurrent.Ticker;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.LoopGroup;

/** The loops that clients share, which exist only while some client is open. Thread-safe. */
final class ClientLoops {
  static final ClientLoops SHARED = new ClientLoops(Ticker.systemTicker());

  private final Ticker ticker;
  private @Nullable LoopGroup group;
  private int users;

  ClientLoops(Ticker ticker) {
    this.ticker = ticker;
  }

  synchronized LoopGroup acquire() {
    if (group == null) {
      group = LoopGroup.forClients(ticker);
    }
    users++;
    return group;
  }

  /** Ends one use. After the last, it returns once the loops' descriptors are closed. */
  void release() {
    LoopGroup unused;
    synchronized (this) {
      if (--users > 0) {
        return;
      }
      unused = Objects.requireNonNull(group);
      group = null;
    }
    unused.close().join();
  }
}
