package org.writablerpc.server.internal.call;

import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;

/** Leaves the steps of a call whose handler is not to run. It never reaches user code. */
final class Refusal extends Exception {
  final transient Failure failure;

  Refusal(Failure failure) {
    super(null, null, false, false);
    this.failure = failure;
  }

  Refusal(Status status, String reason) {
    this(Failure.neverRan(status, reason));
  }
}
