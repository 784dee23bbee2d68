package org.writablerpc.client;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.call.InterceptorChain;
import org.writablerpc.core.internal.stream.Pump;
import org.writablerpc.core.internal.call.Failure;

/**
 * A call that passes through interceptors, which may send it later, again or never.
 *
 * <p>Whatever they do, it ends by its deadline, its caller's cancellation reaches what they have
 * sent, and it claims never to have run only if none of their sendings may have.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Callbacks that cannot fail.
final class InterceptedCall {
  /** A call that was sent ends itself at its deadline, and has more to say. */
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final Stub stub;
  private final @Nullable Object[] arguments;
  private final Terms terms;
  private final Thread caller = Thread.currentThread();
  private final CompletableFuture<@Nullable Object> outcome;

  // Guarded by this.
  private int sendingsThatMayRun;
  private boolean over;

  /** A stream argument has been sent or closed, and cannot be read again from its start. */
  private boolean streamTaken;

  /** The loop's. */
  private @Nullable Future<?> timer;

  InterceptedCall(Stub stub, @Nullable Object[] arguments, Terms terms) {
    this.stub = stub;
    this.arguments = arguments;
    this.terms = terms;
    outcome = new ReplyFuture<>(stub.spin);
  }

  /** Returns the result or, for an asynchronous method, its future. */
  @Nullable
  Object run(InterceptorChain chain, Map<String, String> headers) throws Throwable {
    chain.run(arguments, headers, this::send).whenComplete((result, failure) -> {
      boolean mayHaveRun = end();
      if (failure == null) {
        outcome.complete(result);
      } else {
        Throwable thrown = mayHaveRun ? admitMayHaveRun(failure) : failure;
        // One that an interceptor made is this call's failure too.
        outcome.completeExceptionally(
            thrown instanceof RpcException rpc ? CallFailures.mark(rpc) : thrown);
      }
    });
    if (stub.remote.upload() != null) {
      outcome.whenComplete((result, failure) -> closeUnsentStream(failure));
    }
    if (!outcome.isDone()) {
      stub.client.loop.execute(this::watch);
      outcome.whenComplete((result, failure) -> stub.client.loop.execute(this::unwatch));
    }
    return stub.remote.isAsync() ? outcome : await();
  }

  private CompletionStage<?> send(Map<String, String> headers) throws Throwable {
    synchronized (this) {
      if (over || outcome.isDone()) {
        throw new CancellationException("The call has ended");
      }
      if (stub.remote.upload() != null && !takeStream()) {
        throw new IllegalStateException(stub.remote + " takes a stream, so it is sent only once");
      }
      sendingsThatMayRun++;
    }
    try {
      ClientCall call = stub.newCall(arguments, headers, terms);
      if (call instanceof FutureCall async) {
        CompletableFuture<?> sent = async.make();
        outcome.whenComplete((result, failure) -> sent.cancel(false));
        return sent.whenComplete((result, failure) -> discountIfNeverRan(failure));
      }
      if (Thread.currentThread() != caller || call.streams != null) {
        outcome.whenComplete((result, failure) -> {
          // A stream that the caller has been given goes on.
          if (failure != null || stub.remote.download() == null) {
            call.cancel("its caller stopped waiting");
          }
        });
      }
      return CompletableFuture.completedFuture(call.make());
    } catch (Throwable t) {
      discountIfNeverRan(t);
      throw t;
    }
  }

  private synchronized boolean takeStream() {
    boolean free = !streamTaken;
    streamTaken = true;
    return free;
  }

  private void closeUnsentStream(@Nullable Throwable failure) {
    if (takeStream()) {
      Pump.discard(arguments[arguments.length - 1], failure);
    }
  }

  private synchronized void discountIfNeverRan(@Nullable Throwable failure) {
    if (neverRan(failure) != null) {
      sendingsThatMayRun--;
    }
  }

  /** Bars further sendings, and says whether any so far may have run. */
  private synchronized boolean end() {
    over = true;
    return sendingsThatMayRun > 0;
  }

  private static @Nullable RpcException neverRan(@Nullable Throwable failure) {
    Throwable inner = failure instanceof IOException ? failure.getCause() : failure;
    return inner instanceof RpcException rpc && !rpc.mayHaveRun() ? rpc : null;
  }

  private Throwable admitMayHaveRun(Throwable failure) {
    RpcException last = neverRan(failure);
    return last == null
        ? failure
        : stub.traced(stub.asDeclared(new RpcException(
            last.status(), last.getMessage() + "; an earlier attempt may have run", true, null)));
  }

  private @Nullable Object await() throws Throwable {
    try {
      return outcome.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail(Status.CANCELLED, ClientCall.INTERRUPTED);
    } catch (ExecutionException | CancellationException e) {
      // Thrown below, as it is.
    }
    Throwable failure = outcome.handle((result, thrown) -> thrown).join();
    if (failure != null) {
      throw failure;
    }
    return outcome.join();
  }

  private void watch() {
    Client client = stub.client;
    if (client.watch(this)) {
      String reason = terms.lateness() + "; an interceptor still has the call";
      timer = client.loop.schedule(
          () -> failLater(Status.DEADLINE_EXCEEDED, reason),
          terms.deadline() + GRACE_NANOS - client.loop.now());
    }
  }

  private void unwatch() {
    stub.client.unwatch(this);
    if (timer != null) {
      timer.cancel(false);
    }
  }

  /** Fails the call off the loop, since that runs the caller's continuations. */
  void failLater(Status status, String reason) {
    stub.client.loops.runBlocking(() -> fail(status, reason));
  }

  private void fail(Status status, String reason) {
    outcome.completeExceptionally(
        stub.traced(stub.exception(new Failure(status, end(), reason, null))));
  }
}
