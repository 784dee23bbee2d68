package org.writablerpc.server;

import java.io.IOException;
import java.security.Principal;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.BlockingHistory;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.core.internal.call.Target;

/** A call for something that the server lacks. What it has is told only as far as is permitted. */
final class MisdirectedCall extends ServerCall {
  private final Target wanted;

  MisdirectedCall(ServerConnection connection, int id, Payload payload, CallFields fields)
      throws IOException {
    super(connection, id, payload, fields);
    wanted = connection.dialect().readTarget(fields);
  }

  @Override
  public void start(@Nullable Principal caller) {
    if (connection.server.settings.security().authorizer() == null) {
      deny(explain()); // No user code is involved, so it need not wait behind handlers.
    } else {
      super.start(caller);
    }
  }

  @Override
  boolean serve() {
    fail(explain());
    return true;
  }

  private Failure explain() {
    Server.Settings settings = connection.server.settings;
    return connection
        .router()
        .services
        .explainMissing(wanted, method -> settings.security().permits(principal(), method));
  }

  @Override
  int expectedReplyBytes() {
    return 0;
  }

  @Override
  public BlockingHistory habit() {
    return connection.server.misdirectedCalls;
  }

  @Override
  public Map<String, String> headers() {
    return Map.of();
  }
}
