package org.writablerpc.client.internal.call;

import org.jspecify.annotations.Nullable;
import org.writablerpc.client.internal.transport.ClientTransport;
import org.writablerpc.core.Status;

/**
 * Decides whether a failed attempt is followed by another. Accessed only on the event loop.
 *
 * <p>Invariant: a call that may have run is sent again only if its method is idempotent, or to the
 * very process that will recognize it. Retries that load a server come out of a budget.
 */
final class RetryPolicy {
  /** Where the next attempt goes. */
  enum Next {
    NOWHERE,
    SAME_PROCESS,
    OTHER_SERVER,
    ANY_SERVER
  }

  /**
   * What is known of a call whose attempt has failed in a way that may pass.
   *
   * @param mayHaveRun in this attempt or an earlier one
   * @param blameless the attempt cost the server nothing, or the server asked for it to end
   * @param hasOtherServer one that the call has not tried is ready, or about to be
   */
  record FailedAttempt(
      ClientMethod method,
      int number,
      Status status,
      boolean sent,
      boolean mayHaveRun,
      boolean blameless,
      ClientTransport transport,
      boolean hasOtherServer) {}

  /** For a call that never left, so that even with retries off no idle close can fail one. */
  private static final int SPARE_ATTEMPTS = 2;

  private final int maxAttempts;
  private final RetryBudget budget = new RetryBudget();

  /** The lost connection whose calls may overdraw the budget. */
  private @Nullable ClientTransport excused;

  RetryPolicy(int maxAttempts) {
    this.maxAttempts = maxAttempts;
  }

  void onCall(long now) {
    budget.onCall(now);
  }

  Next after(FailedAttempt failed, long now) {
    boolean idempotent = failed.method.remote.isIdempotent();
    boolean neverLeft = failed.blameless && !failed.sent;
    if (failed.mayHaveRun && !idempotent) {
      boolean unanswered = failed.transport.isLost() || neverLeft;
      return failed.method.codec.isKeyed() && unanswered ? Next.SAME_PROCESS : Next.NOWHERE;
    }
    if (failed.number - (neverLeft ? SPARE_ATTEMPTS : 0) >= maxAttempts) {
      return Next.NOWHERE;
    }
    // A server that has refused is not asked again. A lost connection is worth a new one.
    boolean worthwhile = failed.hasOtherServer
        || !failed.transport.takesCalls()
        || (idempotent && failed.status == Status.UNAVAILABLE);
    if (!worthwhile || !(failed.blameless || pay(failed.transport, failed.hasOtherServer, now))) {
      return Next.NOWHERE;
    }
    return failed.hasOtherServer ? Next.OTHER_SERVER : Next.ANY_SERVER;
  }

  /**
   * When calls are long, one server holds far more than a tenth of the recent ones. Its death is no
   * storm, so now and then the calls of one lost connection may all move to the other servers.
   */
  private boolean pay(ClientTransport transport, boolean elsewhere, long now) {
    if (budget.trySpend(now)) {
      return true;
    }
    if (transport.isLost() && elsewhere && budget.tryOpenOverdraft(now)) {
      excused = transport;
    }
    if (transport == excused) {
      budget.overdraw();
    }
    return transport == excused;
  }
}
