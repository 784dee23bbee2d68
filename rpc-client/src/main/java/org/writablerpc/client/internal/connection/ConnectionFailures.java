package org.writablerpc.client.internal.connection;

import java.io.IOException;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.tls.TlsContext;
import org.writablerpc.core.internal.transport.ProtocolMismatch;

/** Says why a connection could not be made, or was lost. */
final class ConnectionFailures {
  private ConnectionFailures() {}

  static Failure ofConnecting(Throwable cause) {
    return new Failure(Status.UNAVAILABLE, false, "cannot connect: " + describe(cause), cause);
  }

  static Failure ofHandshake(@Nullable Throwable cause) {
    Failure tls = cause == null ? null : TlsContext.explain(cause);
    if (tls != null) {
      return tls;
    }
    Status status = cause instanceof ProtocolMismatch mismatch && mismatch.isVersion()
        ? Status.VERSION_MISMATCH
        : Status.UNAVAILABLE;
    return new Failure(
        status, false, "the connection failed in its handshake: " + describe(cause), cause);
  }

  static Failure ofLoss(@Nullable Throwable cause, boolean mayHaveRun) {
    return new Failure(
        Status.UNAVAILABLE, mayHaveRun, "the connection was lost: " + describe(cause), cause);
  }

  private static String describe(@Nullable Throwable cause) {
    if (cause == null) {
      return "the server closed it";
    } else if (cause instanceof UnknownHostException) {
      return "unknown host " + cause.getMessage();
    }
    return cause instanceof IOException && cause.getMessage() != null
        ? cause.getMessage()
        : cause.toString();
  }
}
