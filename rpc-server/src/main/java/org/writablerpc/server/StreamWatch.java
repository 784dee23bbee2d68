package org.writablerpc.server;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.wire.Failure;

/**
 * Keeps the streams of one connection from outliving their caller's credential. A stream brings no
 * new calls, on which the token would be checked, so this has it checked. For the loop's owner.
 *
 * <p>Once the token is rejected, the streams go on only if the client has offered a newer one that
 * names the same caller. That token serves the open streams alone, and never admits a call.
 */
final class StreamWatch {
  /** The least time that a client has to renew, however late the rejection became known. */
  private static final long LEAST_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final ServerConnection connection;
  private final Identity identity;
  private @Nullable Future<?> nextCheck;

  /** Set while the streams have no credential. */
  private @Nullable Future<?> end;

  private @Nullable String offered;

  StreamWatch(ServerConnection connection, Identity identity) {
    this.connection = connection;
    this.identity = identity;
  }

  /** Has the token checked, after that time and then regularly, for as long as streams are open. */
  void checkAfter(long delayNanos) {
    if (nextCheck == null) {
      nextCheck = connection.loop.schedule(this::check, delayNanos);
    }
  }

  private void check() {
    nextCheck = null;
    if (!connection.openStreams().isEmpty()) {
      long wait = identity.nanosUntilRecheck();
      if (wait <= 0 && end == null) {
        identity.check();
      }
      checkAfter(wait > 0 ? wait : Identity.RECHECK_NANOS);
    }
  }

  /** Takes the token of a RENEW frame. Only the latest is kept, and checked only when it is needed. */
  void offer(String token) {
    offered = token.isEmpty() ? null : token;
    tryRenewal();
  }

  /** Ends the streams after that time, unless a newer token is accepted by then. */
  void onRejected(Failure why, long graceNanos) {
    if (end == null && !connection.openStreams().isEmpty()) {
      end =
          connection.loop.schedule(() -> endStreams(why), Math.max(graceNanos, LEAST_GRACE_NANOS));
    }
    tryRenewal();
  }

  /** A check has ended, and may have kept a newer token waiting. */
  void onChecked(boolean accepted) {
    if (accepted) {
      cancel(end);
      end = null;
    }
    tryRenewal();
  }

  private void tryRenewal() {
    if (end != null && offered != null && identity.tryRenew(offered)) {
      offered = null;
    }
  }

  private void endStreams(Failure why) {
    connection.openStreams().forEach(stream -> stream.abandon(why.status(), why.reason()));
  }

  void close() {
    cancel(nextCheck);
    cancel(end);
  }

  private static void cancel(@Nullable Future<?> timer) {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
