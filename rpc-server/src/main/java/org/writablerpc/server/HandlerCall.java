package org.writablerpc.server;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.MemoryReservation;
import org.writablerpc.core.internal.loop.BlockingHistory;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.call.InterceptorChain;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.Payload;

/** A call's way through user code: authorize, decode, interceptors, handler, encode. */
class HandlerCall extends ServerCall {
  /** Changes only while an {@link OverloadedCall} finds out which is meant. */
  ServedMethod method;

  private final int bodyStart;
  private Map<String, String> headers;

  // An interceptor may proceed on one thread while it fails the call on another.
  private boolean handlerCalled;
  private boolean handlerBarred;

  HandlerCall(
      ServerConnection connection,
      int id,
      ServedMethod method,
      Payload payload,
      CallFields fields) {
    super(connection, id, payload, fields);
    this.method = method;
    headers = fields.headers();
    bodyStart = fields.bodyStart();
  }

  /** Where the call is served; null for the thread that runs its job. */
  @Nullable
  Executor executor() {
    return connection.server.settings.executor();
  }

  @Override
  final boolean dispatch(long now) {
    Executor executor = executor();
    if (executor == null) {
      return serveHere(now);
    }
    try {
      leftToExecutor = true;
      executor.execute(() -> {
        if (serveHere(connection.loop.now())) {
          finish();
        }
      });
      return false;
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!claim()) {
        return isCancelled();
      }
      refuse(Status.OVERLOADED, "the server's executor rejected it");
      return true;
    }
  }

  @Override
  final boolean serve() {
    return !isPermitted() || servePermitted();
  }

  /** Returns as {@link #serve}. */
  boolean servePermitted() {
    @Nullable Object[] arguments = decode();
    if (arguments == null) {
      return true;
    }
    if (!method.interceptors.isEmpty()) {
      return await(method.interceptors.run(arguments, headers, set -> proceed(arguments, set)));
    }
    Object result;
    try {
      handlerCalled = true;
      result = invoke(arguments);
    } catch (Throwable t) {
      return answer(null, t);
    }
    return method.remote.isAsync() ? await(asStage(result)) : answer(result, null);
  }

  @Nullable
  Object invoke(@Nullable Object[] arguments) throws Throwable {
    return method.invoke(arguments);
  }

  private boolean isPermitted() {
    Server server = connection.server;
    try {
      if (mayCall()) {
        return true;
      }
      fail(Services.NOT_PERMITTED);
    } catch (Throwable t) {
      server.log.callFailed(connection.peer(), t);
      refuse(Status.PERMISSION_DENIED, "the server could not decide whether to permit it");
    }
    return false;
  }

  boolean mayCall() {
    return connection.server.settings.security().permits(principal(), method);
  }

  /** Returns null if they are not those of this method. */
  @Nullable
  Object @Nullable [] readArguments(Payload payload) throws IOException {
    return method.spelling.readArguments(payload, bodyStart, charge);
  }

  Failure noSuchOverload() {
    return Services.lacksOverload(List.of(method));
  }

  /** Returns null if the call has been refused. */
  @Nullable
  Object @Nullable [] decode() {
    Payload payload = takePayload();
    int length = payload.length();
    try {
      @Nullable Object[] arguments = readArguments(payload);
      if (arguments == null) {
        fail(noSuchOverload());
        return null;
      }
      payload.recycle();
      if (length > MemoryReservation.METERED_BYTES) {
        charge.release(length - MemoryReservation.METERED_BYTES);
      }
      if (tryReserveReply()) {
        return arguments;
      }
      refuse(Status.OVERLOADED, "the server has no room now for the reply");
    } catch (Throwable t) {
      fail(Failure.ofValue("the server cannot read the arguments", t, false));
    }
    return null;
  }

  /** The end of the interceptor chain, which an interceptor may reach on any thread. */
  private CompletionStage<?> proceed(@Nullable Object[] arguments, Map<String, String> headers)
      throws Throwable {
    synchronized (this) {
      if (handlerBarred || isCancelled()) {
        throw new CancellationException("The call has ended");
      }
      handlerCalled = true;
      this.headers = headers;
    }
    CallScope outer = swap(this);
    try {
      Object result = invoke(arguments);
      return method.remote.isAsync() ? asStage(result) : CompletableFuture.completedFuture(result);
    } finally {
      swap(outer);
    }
  }

  /** Returns true if the handler has not been called, and sees to it that it never is. */
  private synchronized boolean barHandler() {
    handlerBarred = true;
    return !handlerCalled;
  }

  private static CompletionStage<?> asStage(@Nullable Object result) {
    return (CompletionStage<?>) Objects.requireNonNull(result);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback cannot fail.
  private boolean await(CompletionStage<?> stage) {
    if (stage instanceof CompletableFuture<?> future
        && future.getClass() == CompletableFuture.class
        && future.isDone()
        && !future.isCompletedExceptionally()) {
      return answer(future.join(), null);
    }
    pend();
    stage.whenComplete((result, failure) -> {
      if (answer(result, failure == null ? null : InterceptorChain.unwrap(failure))) {
        finish();
      }
    });
    return false;
  }

  /** Makes the reply. Returns as {@link #serve}. */
  boolean answer(@Nullable Object result, @Nullable Throwable thrown) {
    charge.close();
    if (isCancelled() || (thrown != null && nanosLeft() <= 0)) {
      // Nobody waits for it. An exception now is only how the handler took its cancellation.
      reply(null);
    } else if (thrown == null) {
      reply(Reply.result(connection, id, method, result));
    } else if (thrown instanceof RpcException refusal
        && barHandler()
        && !CallFailures.includes(refusal)) {
      refuse(refusal.status(), String.valueOf(refusal.getMessage()));
    } else {
      reply(Reply.thrown(connection, id, method, thrown));
    }
    return true;
  }

  @Override
  final int expectedReplyBytes() {
    return method.replySize.expected();
  }

  @Override
  public final BlockingHistory habit() {
    return method.habit;
  }

  @Override
  public final Map<String, String> headers() {
    return headers;
  }
}
