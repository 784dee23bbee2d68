package org.writablerpc.server;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.call.DeduplicationKey;
import org.writablerpc.core.internal.transport.Payload;

/** Decides what each call of one connection is for. For the loop's owner. */
final class Router {
  final Services services;
  private final ServerConnection connection;
  private @Nullable Route lastCalled;
  private boolean hasHadStream;

  Router(ServerConnection connection, Services services) {
    this.connection = connection;
    this.services = services;
  }

  boolean hasHadStream() {
    return hasHadStream;
  }

  ServerCall newCall(int id, Payload payload, CallFields fields) throws IOException {
    if (lastCalled == null || !fields.hasTarget(lastCalled.target)) {
      lastCalled = services.find(fields, connection.dialect().protocol());
    }
    if (lastCalled == null && !fields.isExact()) {
      lastCalled = services.findBoxed(connection.dialect().readTarget(fields));
    }
    if (lastCalled == null) {
      return new MisdirectedCall(connection, id, payload, fields);
    }
    if (lastCalled.methods.size() > 1) {
      return new OverloadedCall(connection, id, lastCalled.methods, payload, fields);
    }
    ServedMethod method = lastCalled.methods.get(0);
    if (method.remote.isStreaming()) {
      hasHadStream = true;
      return new StreamingCall(connection, id, method, payload, fields);
    }
    DeduplicationKey key = fields.key();
    return key == null
        ? new HandlerCall(connection, id, method, payload, fields)
        : new DeduplicatedCall(connection, id, method, payload, fields, key);
  }
}
