package org.writablerpc.client.internal.transport;

import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** Makes the transports of one client. Called only on the event loop. */
public interface Connector {
  /**
   * Starts to connect after a delay. Nothing is reported before this has returned.
   *
   * @return what stops the connecting, if it has not opened a transport by then
   */
  Runnable connect(
      SocketAddress address,
      @Nullable String token,
      long delayNanos,
      ClientTransport.Listener listener);
}
