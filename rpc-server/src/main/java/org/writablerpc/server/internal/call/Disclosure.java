package org.writablerpc.server.internal.call;

import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.io.internal.body.ExceptionCodec;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.classes.UserCode;
import org.writablerpc.io.internal.declared.Unsendable;
import org.writablerpc.server.internal.log.ServerLog;

/**
 * Decides whether a caller may read the message of an exception from the application's code. One
 * that the interface does not provide for may quote SQL or another caller's data, so it goes to the
 * log, and the caller gets an id that finds it there. Thread-safe.
 */
public record Disclosure(boolean exposesMessages, ServerLog log) {
  /** Returns the text to send in place of a handler's message, or null to send the message. */
  @Nullable
  String standInFor(RemoteMethod method, String peer, Throwable thrown) {
    Predicate<Throwable> declared =
        each -> !(each instanceof RpcException) && method.exceptions().declares(each);
    if (!exposesMessages && repeatsCause(thrown, declared)) {
      return pointerTo(method, peer, thrown);
    } else if (declared.test(thrown)) {
      return null;
    } else if (exposesMessages || ExceptionCodec.isCommon(thrown)) {
      log.handlerFailed(method, peer, thrown);
      return null;
    }
    return pointerTo(method, peer, thrown);
  }

  /**
   * Returns the failure to send a result or an item, without the message of what the value's own
   * code threw. The JDK's basic exceptions keep theirs, since the codec refuses values with those.
   */
  Failure ofUnsent(RemoteMethod method, String peer, Failure failure) {
    Throwable thrown =
        failure.cause() instanceof IOException explained ? explained.getCause() : null;
    if (exposesMessages
        || thrown == null
        || thrown instanceof LimitExceededException
        || thrown instanceof Unsendable
        || (isBasic(thrown) && !repeatsCause(thrown, each -> false))) {
      return failure;
    }
    String standIn = thrown.getClass().getName() + ": " + pointerTo(method, peer, thrown);
    String reason = failure.reason().replace(UserCode.describe(thrown), standIn);
    return new Failure(failure.status(), failure.mayHaveRun(), reason, null);
  }

  /** Whether its message is just that of a cause which may not be shown, as a bare wrapper's is. */
  private static boolean repeatsCause(Throwable thrown, Predicate<Throwable> declared) {
    try {
      Throwable cause = thrown.getCause();
      return cause != null
          && cause.toString().equals(thrown.getMessage())
          && (!(isBasic(cause) || declared.test(cause)) || repeatsCause(cause, declared));
    } catch (RuntimeException inItsGetters) {
      return false;
    }
  }

  private static boolean isBasic(Throwable thrown) {
    return thrown.getClass().getModule() == Object.class.getModule();
  }

  private String pointerTo(RemoteMethod method, String peer, Throwable thrown) {
    return "the server's log has it under the id " + log.withheld(method, peer, thrown);
  }
}
