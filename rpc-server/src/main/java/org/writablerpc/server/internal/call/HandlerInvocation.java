package org.writablerpc.server.internal.call;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.ReturnAdapter.Form;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.call.CallObservers;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.InterceptorChain;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.server.internal.routing.ServedMethod;

/** The invoke step of a call: runs its interceptors and its handler, and makes a reply of their outcome. */
final class HandlerInvocation {
  private final ServerCall call;
  private final ServedMethod method;
  private final @Nullable CallStreams streams;

  private @Nullable Throwable thrown;

  // An interceptor may proceed on one thread while it fails the call on another.
  @GuardedBy("this")
  private boolean handlerCalled;

  @GuardedBy("this")
  private boolean handlerBarred;

  HandlerInvocation(ServerCall call, ServedMethod method) {
    this.call = call;
    this.method = method;
    streams = call.streams();
  }

  /** The observers are null only if the method has no interceptors. */
  void start(@Nullable Object[] arguments, @Nullable CallObservers observers) {
    if (!method.interceptors.isEmpty()) {
      answerLater(method.interceptors.run(
          arguments,
          call.headers(),
          Objects.requireNonNull(observers),
          headers -> proceed(arguments, headers)));
      return;
    }
    Object result;
    try {
      result = callHandler(arguments);
    } catch (Throwable t) {
      answer(null, t);
      return;
    }
    if (method.remote.form() == Form.FUTURE) {
      answerLater(asStage(result));
    } else {
      answer(result, null);
    }
  }

  /** Returns what the handler or an interceptor threw, once the reply has been made. */
  @Nullable
  Throwable thrown() {
    return thrown;
  }

  /** The end of the interceptor chain, which an interceptor may reach on any thread. */
  private CompletionStage<?> proceed(@Nullable Object[] arguments, Map<String, String> headers)
      throws Throwable {
    synchronized (this) {
      if (handlerBarred || call.isCancelled()) {
        throw new CancellationException("The call has ended");
      }
      handlerCalled = true;
      call.setHeaders(headers);
    }
    CallScope outer = CallScope.swap(call);
    try {
      Object result = callHandler(arguments);
      return method.remote.form() == Form.FUTURE
          ? asStage(result)
          : CompletableFuture.completedFuture(result);
    } finally {
      CallScope.swap(outer);
    }
  }

  /** Returns true if interceptors have kept the call from its handler, and sees to it that this stays so. */
  private synchronized boolean barHandler() {
    handlerBarred = true;
    return !handlerCalled && !method.interceptors.isEmpty();
  }

  private @Nullable Object callHandler(@Nullable Object[] arguments) throws Throwable {
    Object result = method.invoke(arguments);
    if (streams != null) {
      streams.onReturned(result);
    }
    return result;
  }

  private static CompletionStage<?> asStage(@Nullable Object result) {
    return (CompletionStage<?>) Objects.requireNonNull(result);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback cannot fail.
  private void answerLater(CompletionStage<?> stage) {
    if (stage instanceof CompletableFuture<?> future
        && future.getClass() == CompletableFuture.class
        && future.isDone()
        && !future.isCompletedExceptionally()) {
      answer(future.join(), null);
    } else {
      call.lifecycle.leaveToFuture();
      stage.whenComplete((result, failure) ->
          answer(result, failure == null ? null : InterceptorChain.unwrap(failure)));
    }
  }

  /** Replies with the outcome, after the items of a stream that the handler returned. */
  private void answer(@Nullable Object result, @Nullable Throwable failure) {
    if (streams != null && failure == null && method.remote.form().isStream()) {
      streams.sendItems(
          result, ending -> call.lifecycle.setReply(replyTo(null, ending)), call.lifecycle);
    } else {
      call.reply(replyTo(result, failure));
    }
  }

  /** Returns null if nobody waits for a reply. */
  private @Nullable Reply replyTo(@Nullable Object result, @Nullable Throwable failure) {
    Replies replies = call.context.replies();
    thrown = failure;
    Failure lostItem = streams == null ? null : streams.closeSources(failure);
    if (lostItem != null && !call.isCancelled()) {
      return replies.failure(
          call.stream, lostItem); // Whatever the handler made of it, the call fails.
    }
    call.lifecycle.memory.close();
    if (call.isCancelled() || (failure != null && call.nanosLeft() <= 0)) {
      return null; // An exception now is only how the handler took its cancellation.
    } else if (failure == null) {
      return replies.result(call.stream, method, result);
    } else if (failure instanceof RpcException refusal
        && barHandler()
        && !CallFailures.includes(refusal)) {
      return replies.failure(
          call.stream, Failure.neverRan(refusal.status(), String.valueOf(refusal.getMessage())));
    }
    return replies.thrown(call.stream, method, failure);
  }
}
