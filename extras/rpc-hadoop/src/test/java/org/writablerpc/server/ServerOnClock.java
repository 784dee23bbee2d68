package org.writablerpc.server;

import java.util.function.LongSupplier;
import org.writablerpc.core.internal.loop.LoopGroup;

/** Puts a server on a test's clock. */
public final class ServerOnClock {
  private ServerOnClock() {}

  public static RpcServer.Builder set(RpcServer.Builder builder, LongSupplier clock) {
    return builder.ticker(clock);
  }

  public static LoopGroup loopsOf(RpcServer server) {
    return server.engine().loops();
  }
}
