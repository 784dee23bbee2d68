package org.writablerpc.server.internal.log;

import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.Printable;

/**
 * A copy of an exception, for the log: the same classes and frames, with messages that cannot forge
 * a line. A handler's message often quotes what a peer sent.
 */
final class LoggedException extends Exception {
  private static final long serialVersionUID = 1L;
  private static final int MAX_CAUSES = 8;

  private LoggedException(Throwable original, boolean withMessages, int causesLeft) {
    super(describe(original, withMessages), causeOf(original, withMessages, causesLeft));
    setStackTrace(original.getStackTrace());
  }

  static LoggedException of(Throwable original) {
    return new LoggedException(original, true, MAX_CAUSES);
  }

  /** For code that had a secret in its hands. */
  static LoggedException withoutMessages(Throwable original) {
    return new LoggedException(original, false, MAX_CAUSES);
  }

  private static String describe(Throwable original, boolean withMessages) {
    String message;
    try {
      message = withMessages ? original.getMessage() : null;
    } catch (RuntimeException inItsGetter) {
      message = "(its getMessage threw " + inItsGetter.getClass().getName() + ")";
    }
    return original.getClass().getName() + (message == null ? "" : ": " + Printable.of(message));
  }

  private static @Nullable Throwable causeOf(Throwable original, boolean withMessages, int left) {
    Throwable cause = original.getCause();
    return cause == null || left == 0 ? null : new LoggedException(cause, withMessages, left - 1);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // The message already names the true class.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
