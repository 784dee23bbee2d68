package org.writablerpc.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.call.DeduplicationKey;
import org.writablerpc.core.internal.call.Failure;

/**
 * Decides whether a failed attempt is followed by another. For the loop's owner.
 *
 * <p>Invariant: a call that may have run is sent again only if its method is idempotent, or to the
 * very process that will recognize it. Retries that load a server come out of a budget.
 */
final class Retries {
  /** For a call that never left, so that even with retries off no idle close can fail one. */
  private static final int SPARE_ATTEMPTS = 2;

  private final int maxAttempts;
  private final RetryBudget budget = new RetryBudget();

  /** For each call that is being retried, the servers that have failed it. */
  private final Map<ClientCall, List<Endpoint>> triedBy = new HashMap<>();

  /** Deduplicated calls, oldest first. The server may forget all before the oldest. */
  private final Set<ClientCall> keyed = new LinkedHashSet<>();

  private long newestSequence;

  /** The lost connection whose calls may overdraw the budget. */
  private @Nullable ClientConnection excused;

  Retries(int maxAttempts) {
    this.maxAttempts = maxAttempts;
  }

  void onCall(ClientCall call) {
    budget.onCall(call.startedAt());
    if (call.stub.spelling.isKeyed()) {
      call.sequence = ++newestSequence;
      keyed.add(call);
    }
  }

  void onEnded(ClientCall call) {
    if (call.sequence != 0) {
      keyed.remove(call);
    }
    if (!triedBy.isEmpty()) {
      triedBy.remove(call);
    }
  }

  /** What lets a server recognize a deduplicated call, which must be open. */
  DeduplicationKey keyOf(ClientCall call) {
    long oldestOpen = keyed.iterator().next().sequence;
    return new DeduplicationKey(
        call.stub.client.id(), call.sequence, oldestOpen, newestSequence, call.mayHaveRun);
  }

  /** Sends the call again if that is allowed, and says whether it was. */
  boolean retry(Attempt attempt, Failure failure, boolean blameless, long now) {
    ClientCall call = attempt.call;
    RemoteMethod method = call.stub.remote;
    ClientConnection connection = attempt.connection;
    Endpoint failed = connection.endpoint;
    if (!blameless) {
      failed.pace.onRefused();
    }
    if (!isTransient(failure.status()) || now >= call.deadline() || !call.isRepeatable()) {
      return false;
    }
    if (call.mayHaveRun && !method.isIdempotent()) {
      boolean unanswered = connection.isLost() || (blameless && !attempt.sent);
      boolean resend = call.sequence != 0 && unanswered;
      if (resend) {
        failed.resend(call, connection.serverId());
      }
      return resend;
    }
    if (call.attempts - (blameless && !attempt.sent ? SPARE_ATTEMPTS : 0) >= maxAttempts) {
      return false;
    }
    List<Endpoint> tried = triedBy.computeIfAbsent(call, key -> new ArrayList<>());
    tried.add(failed);
    boolean elsewhere = failed.pool.hasOtherThan(tried);
    // A server that has refused is not asked again. A lost connection is worth a new one.
    boolean worthwhile = elsewhere
        || !connection.takesCalls()
        || (method.isIdempotent() && failure.status() == Status.UNAVAILABLE);
    if (!worthwhile || !(blameless || pay(connection, elsewhere, now))) {
      return false;
    }
    failed.pool.send(call, elsewhere ? tried : List.of());
    return true;
  }

  static boolean isTransient(Status status) {
    return status == Status.UNAVAILABLE || status == Status.OVERLOADED;
  }

  /**
   * When calls are long, one server holds far more than a tenth of the recent ones. Its death is no
   * storm, so now and then the calls of one lost connection may all move to the other servers.
   */
  private boolean pay(ClientConnection connection, boolean elsewhere, long now) {
    if (budget.trySpend(now)) {
      return true;
    }
    if (connection.isLost() && elsewhere && budget.tryOpenOverdraft(now)) {
      excused = connection;
    }
    if (connection == excused) {
      budget.overdraw();
    }
    return connection == excused;
  }
}
