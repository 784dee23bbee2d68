package org.writablerpc.server.internal.call;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.CancellationException;

/**
 * The end of one call's interceptor chain. An interceptor may proceed on one thread while it fails
 * the call on another, and the caller must be told truly whether the handler ran. Thread-safe.
 */
final class HandlerGate {
  @GuardedBy("this")
  private boolean passed;

  @GuardedBy("this")
  private boolean closed;

  /** Notes that the handler is about to be called, or throws if it is too late for that. */
  synchronized void pass(boolean cancelled) {
    if (closed || cancelled) {
      throw new CancellationException("The call has ended");
    }
    passed = true;
  }

  /** Returns true if the handler has not been called, and sees to it that it never is. */
  synchronized boolean close() {
    closed = true;
    return !passed;
  }
}
