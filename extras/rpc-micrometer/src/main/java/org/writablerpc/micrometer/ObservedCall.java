package org.writablerpc.micrometer;

import io.micrometer.observation.Observation;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.protocol.CallFailures;

/** The observation of one call, which whatever comes first ends. Thread-safe. */
final class ObservedCall {
  /** A caller's deadline comes before the server's copy of it, by the time that the call travelled. */
  private static final Duration DEADLINE_SLACK = Duration.ofMillis(50);

  private final Observation observation;

  /** What the user's code runs in: a handler in the call's, and a caller in its own. */
  private final Observation ambient;

  private final Function<@Nullable Throwable, @Nullable Status> judge;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile Cleaner.@Nullable Cleanable dropWatch;

  private ObservedCall(
      Observation observation,
      Observation ambient,
      Function<@Nullable Throwable, @Nullable Status> judge) {
    this.observation = observation;
    this.ambient = ambient;
    this.judge = judge;
  }

  static ObservedCall sent(Observation observation, Observation caller) {
    return new ObservedCall(observation, caller, ObservedCall::onClient);
  }

  static ObservedCall served(Observation observation, RpcContext context) {
    ObservedCall observed =
        new ObservedCall(observation, observation, failure -> onServer(failure, context));
    // A handler's future may never complete.
    context.onCancel(observed::abandon);
    return observed;
  }

  private static @Nullable Status onClient(@Nullable Throwable failure) {
    Throwable inner = failure instanceof IOException && failure.getCause() instanceof RpcException
        ? failure.getCause()
        : failure;
    if (inner instanceof RpcException rpc) {
      return rpc.status();
    }
    return inner == null
        ? null
        : inner instanceof CancellationException ? Status.CANCELLED : Status.APPLICATION_ERROR;
  }

  /** The status that the caller is told. */
  private static @Nullable Status onServer(@Nullable Throwable failure, RpcContext context) {
    if (context.isCancelled()) {
      return context.deadline().isAfter(Instant.now().plus(DEADLINE_SLACK))
          ? Status.CANCELLED
          : Status.DEADLINE_EXCEEDED;
    } else if (failure instanceof RpcException refusal && !CallFailures.includes(refusal)) {
      return refusal.status();
    }
    return failure == null
        ? null
        : failure instanceof Abandoned ? Status.CANCELLED : Status.APPLICATION_ERROR;
  }

  <T extends @Nullable Object> T within(Supplier<T> userCode) {
    try (Observation.Scope scope = ambient.openScope()) {
      return userCode.get();
    }
  }

  void runWithin(Runnable userCode) {
    ambient.scoped(userCode);
  }

  /** Ends a call whose result or items are no longer wanted. */
  void abandon() {
    if (!ended.get()) {
      end(new Abandoned());
    }
  }

  /** Ends the call if its reader is dropped before the end, as after {@code findFirst()}. */
  void abandonWith(Object reader) {
    dropWatch = Drops.CLEANER.register(reader, this::abandon);
    if (ended.get()) {
      stopWatchingForDrop();
    }
  }

  /** On a server the call refers to its reader, so the cleaner would keep both for ever. */
  private void stopWatchingForDrop() {
    Cleaner.Cleanable watch = dropWatch;
    if (watch != null) {
      watch.clean();
    }
  }

  void end(@Nullable Throwable thrown) {
    if (!ended.compareAndSet(false, true)) {
      return;
    }
    stopWatchingForDrop();
    Throwable failure = thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
    Status status = judge.apply(failure);
    observation.lowCardinalityKeyValue("status", status == null ? "OK" : status.name());
    if (failure != null && status != Status.CANCELLED && !(failure instanceof Abandoned)) {
      observation.error(failure);
    }
    observation.stop();
  }

  private static final class Abandoned extends CancellationException {}

  /** Has a thread, so it is made only for an application that uses streams. */
  private static final class Drops {
    static final Cleaner CLEANER = Cleaner.create();
  }
}
