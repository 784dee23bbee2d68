package org.writablerpc.server.internal.auth;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * What the connections of one server share to check their callers.
 *
 * @param forStrangers runs first checks. Strangers cause this work, so it has a limit of its own
 * @param forKnownCallers runs repeated checks, which must not queue behind strangers
 * @param timeoutNanos how long the authenticator has for a repeated check
 */
public record AuthenticationContext(
    Security security, Executor forStrangers, Executor forKnownCallers, long timeoutNanos) {
  /** No call is admitted on a check that began longer ago than this. The docs promise it. */
  static final long VALID_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** The next check starts this early, so that its answer comes before any call has to wait. */
  static final long RECHECK_NANOS = VALID_NANOS / 2;
}
