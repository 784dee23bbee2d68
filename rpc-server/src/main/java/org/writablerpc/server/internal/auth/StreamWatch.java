package org.writablerpc.server.internal.auth;

import static java.util.Objects.requireNonNull;
import static org.writablerpc.server.internal.auth.AuthenticationContext.RECHECK_NANOS;

import java.security.Principal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.nativewire.Renewal;
import org.writablerpc.server.internal.routing.ServedMethod;

/**
 * Keeps the streams of one connection from outliving their caller's credential. A stream brings no
 * new calls, on which the token would be checked, so this checks it. Accessed only on the event loop.
 *
 * <p>The client may offer a newer token, which takes the place of the streams' credential if it names
 * the same caller and permits their methods. It serves the open streams alone, and admits no call.
 */
final class StreamWatch {
  /** The least time that a client has to renew, however late the rejection became known. */
  private static final long LEAST_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** An offer that the authenticator could not judge is put to it several times within the grace. */
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Loop loop;
  private final AuthenticationContext context;
  private final Supplier<List<AdmittedCall>> openStreams;

  // The two are independent, so that a flood of offers cannot put off the check of the credential.
  private final TokenCheck ofCredential;
  private final TokenCheck ofOffer;

  /** Null while no stream is watched. */
  private TokenCheck.@Nullable Question credential;

  private TokenCheck.@Nullable Question offer;
  private long acceptedAt;
  private @Nullable Future<?> nextCheck;
  private @Nullable Future<?> retry;

  /** Set while the streams have no credential. */
  private @Nullable Future<?> end;

  StreamWatch(
      Loop loop,
      AuthenticationContext context,
      Supplier<List<AdmittedCall>> openStreams,
      Consumer<Throwable> log) {
    this.loop = loop;
    this.context = context;
    this.openStreams = openStreams;
    ofCredential = new TokenCheck(loop, log);
    ofOffer = new TokenCheck(loop, log);
  }

  /** Watches a new stream, whose credential was accepted at that time, unless others are watched. */
  void watch(TokenCheck.Question admittedOn, long at) {
    if (credential == null) {
      credential = admittedOn;
      checkAgainAfter(at);
    }
  }

  private void checkAgainAfter(long accepted) {
    acceptedAt = accepted;
    checkAt(accepted + RECHECK_NANOS);
  }

  private void checkAt(long time) {
    cancel(nextCheck);
    nextCheck = loop.schedule(this::check, time - loop.now());
  }

  private void check() {
    if (credential == null || openStreams.get().isEmpty()) {
      stop();
      return;
    }
    long began = loop.now();
    ofCredential.ask(
        credential, context.forKnownCallers(), context.timeoutNanos(), new TokenCheck.Listener() {
          @Override
          public void onAccepted(Principal principal, long askedAt) {
            checkAgainAfter(askedAt);
          }

          @Override
          public void onFailed(Failure failure) {
            if (failure.status() == Status.UNAUTHENTICATED) {
              long left = acceptedAt + Renewal.GRACE_NANOS - loop.now();
              endAfter(Math.max(left, LEAST_GRACE_NANOS), "its token was withdrawn");
            } else {
              checkAt(began + RECHECK_NANOS);
            }
          }
        });
  }

  /** Takes the token that the known caller offers. Only the latest is kept. */
  void offer(String token, Principal caller) {
    Function<String, Optional<Principal>> authenticator = context.security().authenticator();
    if (credential == null || authenticator == null || token.isEmpty()) {
      return;
    }
    List<ServedMethod> methods = openStreams.get().stream()
        .map(stream -> requireNonNull(stream.streamingMethod()))
        .distinct()
        .toList();
    offer = () -> authenticator
        .apply(token)
        .filter(found -> Objects.equals(found.getName(), caller.getName())
            && methods.stream().allMatch(method -> context.security().permits(found, method)));
    checkOffer();
  }

  private void checkOffer() {
    TokenCheck.Question asked = offer;
    if (asked == null) {
      return;
    }
    ofOffer.ask(
        asked, context.forKnownCallers(), context.timeoutNanos(), new TokenCheck.Listener() {
          @Override
          public void onAccepted(Principal principal, long askedAt) {
            credential = asked;
            ofCredential.cancel();
            cancel(end);
            end = null;
            checkAgainAfter(askedAt);
            onJudged(asked);
          }

          @Override
          public void onFailed(Failure failure) {
            if (failure.status() == Status.UNAUTHENTICATED) {
              onJudged(asked);
            } else {
              cancel(retry);
              retry = loop.schedule(StreamWatch.this::checkOffer, RETRY_NANOS);
            }
          }
        });
  }

  /** A newer offer may have come meanwhile. */
  private void onJudged(TokenCheck.Question asked) {
    offer = offer == asked ? null : offer;
    checkOffer();
  }

  /** Ends the streams after the grace, whatever the client offers. */
  void onCertificateExpired(String reason) {
    Future<?> earlier = end;
    end = null;
    stop();
    end = earlier;
    endAfter(Renewal.GRACE_NANOS, reason);
  }

  private void endAfter(long nanos, String reason) {
    if (end == null) {
      end = loop.schedule(
          () -> {
            stop();
            openStreams.get().forEach(stream -> stream.abandon(Status.UNAUTHENTICATED, reason));
          },
          nanos);
    }
  }

  /** Checks and ends nothing more, until the next {@link #watch}. */
  void stop() {
    credential = null;
    offer = null;
    ofCredential.cancel();
    ofOffer.cancel();
    cancel(nextCheck);
    cancel(retry);
    cancel(end);
    end = null;
  }

  private static void cancel(@Nullable Future<?> timer) {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
