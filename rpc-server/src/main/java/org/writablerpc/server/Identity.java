package org.writablerpc.server;

import static java.util.Objects.requireNonNull;

import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.tls.CertificateExpiry;
import org.writablerpc.core.wire.Failure;
import org.writablerpc.core.wire.Hello;
import org.writablerpc.core.wire.Renewal;

/**
 * Who is at the other end of one connection. For the loop's owner.
 *
 * <p>Invariant: a call is let through only on a check of the token that began at most five seconds
 * before the call arrived. While calls flow, the next check starts early, so none has to wait. A
 * {@link StreamWatch} extends that promise to open streams.
 */
final class Identity {
  private static final long VALID_NANOS = TimeUnit.SECONDS.toNanos(5);
  static final long RECHECK_NANOS = VALID_NANOS / 2;

  private final ServerConnection connection;
  private final Security security;
  private final List<ServerCall> waiting = new ArrayList<>(0);

  /** Null if there is no token, or nothing left to ask about. */
  private @Nullable Callable<Optional<Principal>> question;

  private volatile @Nullable Check pending;

  private @Nullable Principal principal;
  private @Nullable Failure withdrawal;
  private long checkedAt;
  private @Nullable Future<?> checkTimer;
  private @Nullable CertificateExpiry expiry;

  /** Null until a stream needs it. */
  private @Nullable StreamWatch streams;

  Identity(ServerConnection connection) {
    this.connection = connection;
    this.security = connection.server.settings.security();
    checkedAt = connection.loop.now(); // No check that a wire makes can be older.
  }

  /** Has the connection welcome or refuse its client, now or when the token has been checked. */
  void establish(Hello hello, @Nullable Principal certified, @Nullable CertificateExpiry expiry) {
    String offered = hello.token();
    Hello.Proof proof = hello.proof();
    Function<String, Optional<Principal>> authenticator = security.authenticator();
    if (expiry != null) {
      this.expiry = expiry;
      expiry.watch(connection.loop, () -> onExpired(expiry.reason()));
    }
    if (expiry != null && expiry.hasPassed()) {
      connection.onHandshakeFailed(unauthenticated(expiry.reason()));
    } else if (security.requiresCertificate() && certified == null) {
      connection.onHandshakeFailed(unauthenticated(
          "the server needs a client certificate from an authority that it trusts"));
    } else if (proof != null) {
      question = proof.recheck();
      principal = proof.principal();
      connection.welcome();
    } else if (authenticator == null && security.wireAuthenticates()) {
      connection.onHandshakeFailed(
          unauthenticated("the server knows its callers only on another wire"));
    } else if (authenticator == null) {
      principal = certified;
      connection.welcome();
    } else if (offered == null || offered.isEmpty()) {
      connection.onHandshakeFailed(
          unauthenticated("the server needs a token, and the client sent none"));
    } else {
      question = () -> authenticator.apply(offered);
      check();
    }
  }

  /** Starts a call, refuses it, or keeps it until a check has decided. */
  void admit(ServerCall call) {
    if (withdrawal != null) {
      call.deny(withdrawal);
      return;
    }
    long age = question == null ? 0 : call.arrived - checkedAt;
    if (age > RECHECK_NANOS) {
      check();
    }
    if (question != null && call instanceof StreamingCall) {
      streams().checkAfter(nanosUntilRecheck());
    }
    if (age > VALID_NANOS) {
      waiting.add(call);
    } else {
      call.start(principal);
    }
  }

  /** Why a caller that was let in no longer is. Null until then. */
  @Nullable
  Failure withdrawal() {
    return withdrawal;
  }

  long nanosUntilRecheck() {
    return checkedAt + RECHECK_NANOS - connection.loop.now();
  }

  /** Takes a newer token for the open streams. */
  void offerRenewal(String token) {
    if (principal != null) {
      streams().offer(token);
    }
  }

  /**
   * Checks a newer token in place of a rejected one, unless a check is under way. It must name the
   * same caller, who must still be permitted to call the methods of the open streams.
   */
  boolean tryRenew(String token) {
    Function<String, Optional<Principal>> authenticator = security.authenticator();
    if (authenticator == null || question == null || pending != null) {
      return false;
    }
    Principal known = requireNonNull(principal);
    List<ServedMethod> methods =
        connection.openStreams().stream().map(call -> call.method).distinct().toList();
    question = () -> authenticator
        .apply(token)
        .filter(found -> Objects.equals(found.getName(), known.getName())
            && methods.stream().allMatch(method -> security.permits(found, method)))
        .map(found -> known);
    check();
    return true;
  }

  private StreamWatch streams() {
    if (streams == null) {
      streams = new StreamWatch(connection, this);
    }
    return streams;
  }

  /** A call that crosses the closing notice is sent again, and may then bring a new certificate. */
  private void onExpired(String reason) {
    stopChecking();
    withdrawal = withdrawal != null ? withdrawal : Failure.neverRan(Status.UNAVAILABLE, reason);
    takeWaiting().forEach(this::admit);
    streams().onRejected(unauthenticated(reason), Renewal.GRACE_NANOS);
    connection.drain();
  }

  void close() {
    stopChecking();
    if (streams != null) {
      streams.close();
    }
    if (expiry != null) {
      expiry.stop();
    }
    withdrawal = Failure.neverRan(Status.UNAVAILABLE, "the connection has closed");
    takeWaiting().forEach(this::admit);
  }

  private void stopChecking() {
    endCheck();
    question = null;
  }

  /** Asks about the token, unless that is under way. */
  void check() {
    if (pending != null || question == null) {
      return;
    }
    Server server = connection.server;
    Check check = new Check(question);
    pending = check;
    if (principal == null) {
      server.authenticators.execute(check); // The link times the handshake.
    } else {
      // Otherwise one answer that never comes would stop this connection for good.
      checkTimer = connection.loop.schedule(
          () -> onFailed(unchecked(" in time")), server.settings.limits().handshakeNanos());
      server.reauthenticators.execute(check);
    }
  }

  private void endCheck() {
    pending = null;
    if (checkTimer != null) {
      checkTimer.cancel(false);
    }
  }

  /** One question to the authenticator, off the loop. It counts only while it is pending. */
  private final class Check implements Runnable {
    private final Callable<Optional<Principal>> asked;

    Check(Callable<Optional<Principal>> asked) {
      this.asked = asked;
    }

    @Override
    public void run() {
      if (pending != this) {
        return;
      }
      Runnable verdict = ask();
      connection.loop.execute(() -> {
        if (pending == this) {
          verdict.run();
        }
      });
    }

    private Runnable ask() {
      long began = connection.loop.now();
      try {
        Optional<Principal> found = asked.call();
        return found.isPresent()
            ? () -> onAccepted(found.get(), began)
            : () -> onFailed(unauthenticated("the server does not accept the token"));
      } catch (Throwable t) {
        connection.server.log.authenticatorFailed(connection.peer(), t);
        return () -> onFailed(unchecked(""));
      }
    }
  }

  private void onAccepted(Principal found, long began) {
    boolean first = principal == null;
    endCheck();
    principal = found;
    checkedAt = began;
    if (first) {
      connection.welcome();
    }
    takeWaiting().forEach(this::admit);
    if (streams != null) {
      streams.onChecked(true);
    }
  }

  private void onFailed(Failure failure) {
    endCheck();
    if (principal == null) {
      connection.onHandshakeFailed(failure);
      return;
    }
    takeWaiting().forEach(call -> call.deny(failure));
    if (failure.status() == Status.UNAUTHENTICATED) {
      withdrawal = failure;
      streams()
          .onRejected(
              unauthenticated("its token was withdrawn"),
              checkedAt + Renewal.GRACE_NANOS - connection.loop.now());
      connection.drain();
    } else if (streams != null) {
      streams.onChecked(false);
    }
  }

  private List<ServerCall> takeWaiting() {
    List<ServerCall> calls = List.copyOf(waiting);
    waiting.clear();
    return calls;
  }

  private static Failure unchecked(String how) {
    return Failure.neverRan(Status.UNAVAILABLE, "the server could not check the token" + how);
  }

  private static Failure unauthenticated(String reason) {
    return Failure.neverRan(Status.UNAUTHENTICATED, reason);
  }
}
