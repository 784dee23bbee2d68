package org.writablerpc.client;

import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.transport.OutgoingFrame;

/** One sending of a call on one connection. For the loop's owner. */
final class Attempt extends OutgoingFrame {
  final ClientCall call;
  final ClientConnection connection;

  /** When the first byte left; zero before. */
  long startedAt;

  /** Whether the last byte has left, so that the server may run the call. */
  boolean sent;

  Attempt(ClientCall call, ClientConnection connection) {
    super(call.request, connection.dialect(), call.id);
    this.call = call;
    this.connection = connection;
  }

  @Override
  protected void onStarted(long now) {
    startedAt = now;
    connection.dialect().setTimeLeft(this, call.deadline() - now);
    if (call.sequence != 0) {
      CallFields.setKey(this, call.stub.client.retries().keyOf(call));
    }
  }

  @Override
  protected void onSent() {
    sent = true;
  }
}
