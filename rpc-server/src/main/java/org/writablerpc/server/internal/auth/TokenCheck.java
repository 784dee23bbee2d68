package org.writablerpc.server.internal.auth;

import java.security.Principal;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.loop.Loop;

/**
 * Puts one question at a time to the authenticator, off the loop. Accessed only on the event loop.
 */
final class TokenCheck {
  /** Gives a credential's principal, or nothing if it is refused. Runs user code. */
  interface Question extends Callable<Optional<Principal>> {}

  /** Is told the answer, on the event loop. */
  interface Listener {
    /** The time is the loop's when the authenticator was asked. */
    void onAccepted(Principal principal, long askedAt);

    /** The status is {@code UNAUTHENTICATED} only if the authenticator said no. */
    void onFailed(Failure failure);
  }

  private final Loop loop;
  private final Consumer<Throwable> log;

  /** Identifies the question whose answer still counts. Read on the authenticator's thread too. */
  private volatile @Nullable Object pending;

  private @Nullable Future<?> timer;

  TokenCheck(Loop loop, Consumer<Throwable> log) {
    this.loop = loop;
    this.log = log;
  }

  /** Asks, unless an answer is awaited. Without the timeout, one that never came would block all. */
  void ask(Question question, Executor executor, long timeoutNanos, Listener listener) {
    if (pending != null) {
      return;
    }
    Object own = new Object();
    pending = own;
    timer = loop.schedule(
        () -> {
          cancel();
          listener.onFailed(unchecked(" in time"));
        },
        timeoutNanos);
    executor.execute(() -> {
      if (pending == own) {
        Runnable verdict = answer(question, listener);
        loop.execute(() -> {
          if (pending == own) {
            cancel();
            verdict.run();
          }
        });
      }
    });
  }

  private Runnable answer(Question question, Listener listener) {
    long askedAt = loop.now();
    try {
      Optional<Principal> found = question.call();
      return found.isPresent()
          ? () -> listener.onAccepted(found.get(), askedAt)
          : () -> listener.onFailed(
              Failure.neverRan(Status.UNAUTHENTICATED, "the server does not accept the token"));
    } catch (Throwable t) {
      log.accept(t);
      return () -> listener.onFailed(unchecked(""));
    }
  }

  /** Ignores the answer that is awaited, if there is one. */
  void cancel() {
    pending = null;
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }

  private static Failure unchecked(String how) {
    return Failure.neverRan(Status.UNAVAILABLE, "the server could not check the token" + how);
  }
}
