package org.writablerpc.client.internal.connection;

import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;
import org.writablerpc.client.internal.context.ClientContext;
import org.writablerpc.client.internal.transport.ClientTransport;
import org.writablerpc.client.internal.transport.Connector;
import org.writablerpc.core.internal.transport.WireFormat;

/** Connects over TCP or a Unix domain socket, and speaks one wire there. */
public record SocketConnector(ClientContext client, WireFormat.Caller wire) implements Connector {
  @Override
  public Runnable connect(
      SocketAddress address,
      @Nullable String token,
      long delayNanos,
      ClientTransport.Listener listener) {
    ConnectAttempt attempt = new ConnectAttempt(client, wire, address, token, listener);
    attempt.start(delayNanos);
    return attempt::cancel;
  }
}
