package org.writablerpc.server;

import static java.util.Objects.requireNonNull;

import java.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.wire.Failure;
import org.writablerpc.core.wire.Hello;

/**
 * Who is at the other end of one connection. For the loop's owner.
 *
 * <p>Invariant: a call is let through only on a check of the token that began at most five seconds
 * before the call arrived. While calls flow, the next check starts early, so none has to wait.
 */
final class Identity {
  private static final long VALID_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long RECHECK_NANOS = VALID_NANOS / 2;

  private final ServerConnection connection;
  private final Security security;
  private final List<ServerCall> waiting = new ArrayList<>(0);

  /** Null if there is no token. Set before the first check is handed to another thread. */
  private @Nullable Callable<Optional<Principal>> question;

  private volatile @Nullable Check pending;

  private @Nullable Principal principal;
  private @Nullable Failure withdrawal;
  private long checkedAt;
  private @Nullable Future<?> checkTimer;

  Identity(ServerConnection connection) {
    this.connection = connection;
    this.security = connection.server.settings.security();
    checkedAt = connection.loop.now(); // No check that a wire makes can be older.
  }

  /** Has the connection welcome or refuse its client, now or when the token has been checked. */
  void establish(Hello hello, @Nullable Principal certified) {
    String offered = hello.token();
    Hello.Proof proof = hello.proof();
    Function<String, Optional<Principal>> authenticator = security.authenticator();
    if (security.requiresCertificate() && certified == null) {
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

  void close() {
    endCheck();
    withdrawal = Failure.neverRan(Status.UNAVAILABLE, "the connection has closed");
    takeWaiting().forEach(this::admit);
  }

  private void check() {
    if (pending != null) {
      return;
    }
    Server server = connection.server;
    Check check = new Check();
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
        Optional<Principal> found = requireNonNull(question).call();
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
      connection.drain();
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
