package org.writablerpc.client.internal.balance;

import org.jspecify.annotations.Nullable;
import org.writablerpc.client.internal.transport.ClientTransport;
import org.writablerpc.core.internal.call.Failure;

/** A call that is looking for a server. Called only on the event loop. */
public interface BalancedCall {
  /** The loop's time when the call was made. */
  long startedAt();

  /** Makes an attempt on a transport that is ready. */
  void sendOn(Endpoint server, ClientTransport transport);

  /** Ends a call that is on no transport. The server is the one to name in its message. */
  void failAt(@Nullable Endpoint server, Failure failure);
}
