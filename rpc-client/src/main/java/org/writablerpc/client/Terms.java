package org.writablerpc.client;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.core.internal.call.Failure;

/**
 * How long a call may last, fixed when it is made.
 *
 * @param deadline in the time of the client's loop
 * @param parent the call whose handler makes this one, and whose cancellation ends it
 */
record Terms(long timeoutNanos, long deadline, @Nullable CallScope parent) {
  static final String PARENT_CANCELLED = "the call that it was made for was cancelled";

  /** The failure of a call whose parent has already ended. */
  @Nullable
  Failure overBeforeStart() {
    if (timeoutNanos <= 0) {
      return Failure.neverRan(
          Status.DEADLINE_EXCEEDED, "the call that it was made for has no time left");
    }
    return parent != null && parent.isCancelled()
        ? Failure.neverRan(Status.CANCELLED, PARENT_CANCELLED)
        : null;
  }

  String lateness() {
    return "no reply within " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms";
  }
}
