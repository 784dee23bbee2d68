package org.writablerpc.client;

import java.util.function.LongSupplier;
import org.writablerpc.core.internal.loop.LoopGroup;

/** Puts a client on a test's clock. */
public final class ClientOnClock {
  private ClientOnClock() {}

  public static RpcClient.Builder set(RpcClient.Builder builder, LongSupplier clock) {
    return builder.ticker(clock);
  }

  public static LoopGroup loopsOf(RpcClient client) {
    return client.engine().context().loops();
  }
}
