package org.writablerpc.client.internal.call;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.client.internal.balance.BalancedCall;
import org.writablerpc.client.internal.balance.Endpoint;
import org.writablerpc.client.internal.balance.Pool;
import org.writablerpc.client.internal.transport.Attempt;
import org.writablerpc.client.internal.transport.ClientTransport;
import org.writablerpc.client.internal.transport.OutgoingCall;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.CallObservers;
import org.writablerpc.core.internal.call.DeduplicationKey;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.loop.CallbackJob;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.loop.Waiter;
import org.writablerpc.core.internal.memory.DecodingMeter;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.core.internal.stream.Pump;
import org.writablerpc.core.internal.transport.FrameArrays;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.io.internal.bytes.ByteSink;

/**
 * One call on the client, with its attempts and the one place where it ends. Its subclasses differ
 * only in how the result is handed over.
 *
 * <p>The caller's thread makes it. From {@link #run} to {@link #end} only the event loop touches it,
 * and then one thread takes its {@link #result}, exactly once. It has at most one attempt open.
 */
abstract class ClientCall extends CallTable.Call implements BalancedCall, OutgoingCall, Runnable {
  final ClientMethod method;
  final Loop loop;
  final @Nullable CallObservers observers;
  final @Nullable CallStreams streams;

  private final CallDeadline deadline;
  private final @Nullable String token;
  private final ByteSink request;

  /** Zero unless the call is deduplicated. */
  private long sequence;

  private @Nullable Runnable parentListener;

  // Where the call is, and where it has been.
  private @Nullable Pool pool;
  private @Nullable Endpoint server;

  private @Nullable Attempt attempt;
  private int attempts;
  private List<Endpoint> tried = List.of();

  /** Whether any attempt that is over may have run. */
  private boolean mayHaveRun;

  // The outcome: a failure or a reply.
  private @Nullable Failure failure;
  private @Nullable Payload reply;
  private int replyCharge;
  private boolean replyIsResult;
  private boolean neverRan;

  /** Encodes the call, on the caller's thread, and charges it to the client. */
  ClientCall(
      ClientMethod method,
      @Nullable Object[] arguments,
      Map<String, String> headers,
      CallDeadline deadline,
      @Nullable CallObservers observers)
      throws Exception {
    this.method = method;
    this.deadline = deadline;
    this.observers = observers;
    loop = method.client.loop();
    ByteSink encoded = null;
    try {
      method.checkStart(deadline);
      token = method.token();
      encoded = method.encode(arguments, headers);
      streams =
          method.remote.isStreaming() ? new CallStreams(this, arguments, deadline.parent()) : null;
    } catch (Throwable t) {
      if (encoded != null) {
        method.release(encoded);
      }
      if (method.remote.upload() != null) {
        Pump.discard(arguments[arguments.length - 1], t);
      }
      throw t;
    }
    request = encoded;
  }

  /** Starts the call, on the caller's thread, and returns its result in the method's form. */
  abstract @Nullable Object make() throws Throwable;

  /** Hands the call over to whoever takes its result. Called on the event loop. */
  abstract void handOver();

  /** The handler has returned a stream. Called on the event loop, with each batch of it. */
  void onOpened() {}

  /** The reader of the result stream has got this failure, or has closed the stream. */
  void onReaderDone(Supplier<Throwable> why) {}

  final void startAndAwait(Waiter waiter) {
    if (!loop.executeAndAwait(this, waiter)) {
      // Only the loop knows whether the call has left, and it answers at once.
      cancel(CallDeadline.INTERRUPTED);
      waiter.awaitUninterruptibly();
    }
  }

  /** Starts the call, on the event loop. */
  @Override
  public final void run() {
    assert loop.isOwner();
    CallScope parent = deadline.parent();
    if (parent != null) {
      parentListener = () -> cancel(CallDeadline.PARENT_CANCELLED);
      parent.onCancel(parentListener);
    }
    if (streams != null) {
      streams.start();
    }

    loop.beginWait();
    if (method.context.sent.add(this)) {
      method.context.retries.onCall(startedAt());
      if (method.codec.isKeyed()) {
        sequence = method.context.keys.next();
        method.context.keys.begin(sequence);
      }
      pool = method.context.pools.forToken(token);
      pool.send(this, List.of());
    }
  }

  @Override
  public final void sendOn(Endpoint chosen, ClientTransport ready) {
    server = chosen;
    if (request.size() > ready.maxRequestBytes()) {
      fail(Failure.noRoom("server", "a request", request.size(), ready.maxRequestBytes(), false));
      return;
    }

    attempt = ready.newAttempt(this);
    attempts++;
    attempt.start();
  }

  @Override
  public final void onReply(boolean isResult, Payload payload) {
    Attempt answered = takeAttempt();
    if (isResult) {
      recordTime(answered);
    } else {
      requireNonNull(server).stats.onException();
    }
    // An earlier attempt, refused in mid-frame, may still be leaving.
    if (answered.wasSent() && attempts == 1) {
      FrameArrays.giveBack(request.array());
    }
    replyIsResult = isResult;
    reply = payload;
    replyCharge = payload.length();
    end();
  }

  @Override
  public final void onAttemptFailed(Failure why, boolean blameless) {
    Attempt failed = takeAttempt();
    mayHaveRun |= why.mayHaveRun();
    Endpoint last = requireNonNull(server);
    if (!blameless) {
      last.stats.onRefused();
    }
    RetryPolicy.Next next = decideRetry(failed, why.status(), blameless);
    if (next != RetryPolicy.Next.NOWHERE && observers != null) {
      observers.noteRetry(why.status());
      loop.submit(new CallbackJob(method.history, method.client.jobs(), observers::tellNoted));
    }
    switch (next) {
      case NOWHERE -> fail(why);
      case SAME_PROCESS -> last.resend(this, failed.transport().serverId());
      case OTHER_SERVER -> requireNonNull(pool).send(this, tried);
      case ANY_SERVER -> requireNonNull(pool).send(this, List.of());
    }
  }

  private RetryPolicy.Next decideRetry(Attempt failed, Status status, boolean blameless) {
    long now = loop.now();
    if (method.context.sent.isClosed()
        || !Attempt.isTransient(status)
        || now >= deadline()
        || (streams != null && streams.hasBegun())) {
      return RetryPolicy.Next.NOWHERE;
    }
    tried = Stream.concat(tried.stream(), Stream.of(requireNonNull(server)))
        .distinct()
        .toList();
    return method.context.retries.after(
        new RetryPolicy.FailedAttempt(
            method,
            attempts,
            status,
            failed.wasSent(),
            mayHaveRun,
            blameless,
            failed.transport(),
            requireNonNull(pool).hasOtherThan(tried)),
        now);
  }

  private Attempt takeAttempt() {
    Attempt open = requireNonNull(attempt);
    attempt = null;
    return open;
  }

  /** With one server there is nothing to compare, and a stream's length says nothing of its server. */
  private void recordTime(Attempt timed) {
    if (requireNonNull(pool).hasSeveralServers() && timed.wasSent() && streams == null) {
      requireNonNull(server).stats.record(loop.now() - timed.startedAt());
    }
  }

  /** Asks the loop to end the call, if it has not ended by then. Any thread may call it. */
  final void cancel(String reason) {
    loop.execute(() -> {
      if (loop.now() >= deadline()) {
        expire();
      } else {
        giveUp(Failure.neverRan(Status.CANCELLED, reason));
      }
    });
  }

  @Override
  public final void expire() {
    String note = attempt == null ? ", and no connection yet" : "";
    giveUp(Failure.neverRan(Status.DEADLINE_EXCEEDED, deadline.lateness() + note));
  }

  @Override
  public final void giveUp(Failure why) {
    if (!method.context.sent.contains(this)) {
      return;
    }
    if (attempt != null) {
      Attempt open = takeAttempt();
      if (!open.withdraw()) {
        mayHaveRun = true; // This comes before anything that could run out of memory.
        recordTime(open);
        open.cancel(why.status() == Status.DEADLINE_EXCEEDED);
      }
    } else if (pool != null && !pool.recall(this) && server != null) {
      server.recall(this);
    }
    fail(why);
  }

  @Override
  public final void failAt(@Nullable Endpoint named, Failure why) {
    server = named;
    fail(why);
  }

  private void fail(Failure why) {
    failure = why;
    end();
  }

  /** Ends a call that has its outcome and is on no transport. */
  private void end() {
    assert loop.isOwner();
    method.context.sent.remove(this);
    loop.endWait();
    if (sequence != 0) {
      method.context.keys.end(sequence);
    }
    method.release(request);
    if (parentListener != null) {
      requireNonNull(deadline.parent()).removeListener(parentListener);
    }
    if (streams != null) {
      streams.close();
    }
    handOver();
  }

  /** Stops counting a reply that may never be read. */
  final void releaseReply() {
    method.client.account().release(replyCharge);
    replyCharge = 0;
  }

  /** Decodes the result, or throws what the caller should get. Runs user code. */
  final @Nullable Object result() throws Throwable {
    Throwable uploadFailure = streams == null ? null : streams.uploadFailure();
    if (uploadFailure != null) {
      releaseReply();
      throw uploadFailure;
    }
    Payload payload = reply;
    if (payload == null) {
      throw lastException(requireNonNull(failure));
    }
    reply = null;
    DecodingMeter memory;
    try {
      memory = new DecodingMeter(method.client.account(), replyCharge);
    } catch (OutOfMemoryError e) {
      releaseReply();
      throw e;
    }
    Throwable thrown;
    try {
      if (replyIsResult) {
        return method.codec.readResult(payload, memory);
      }
      thrown = method.traced(method.codec.readThrown(payload, memory, this::remoteException));
    } catch (Throwable t) {
      thrown = lastException(Failure.ofValue("the client cannot read the reply", t, true));
    } finally {
      memory.close();
      payload.recycle();
    }
    throw thrown;
  }

  /** Whether {@link #result} has found that no attempt ran. Only the thread that took it may ask. */
  final boolean neverRan() {
    return neverRan;
  }

  private Exception remoteException(Failure failed) {
    // Both sides' timers fire together; the caller gets one message whichever was first.
    boolean late = failed.status() == Status.DEADLINE_EXCEEDED && loop.now() >= deadline();
    return lastException(
        late
            ? new Failure(failed.status(), failed.mayHaveRun(), deadline.lateness(), null)
            : failed);
  }

  private Exception lastException(Failure failed) {
    neverRan = !failed.mayHaveRun() && !mayHaveRun;
    return exception(failed);
  }

  Exception exception(Failure failed) {
    return method.traced(method.asDeclared(rpcException(failed)));
  }

  final RpcException rpcException(Failure failed) {
    return method.traced(method.rpcException(failed.orMayHaveRun(mayHaveRun), server));
  }

  @Override
  public final ByteSink request() {
    return request;
  }

  @Override
  public final long startedAt() {
    return deadline.at() - deadline.timeoutNanos();
  }

  @Override
  public final long deadline() {
    return deadline.at();
  }

  @Override
  public final @Nullable DeduplicationKey key() {
    return sequence == 0 ? null : method.context.keys.keyOf(sequence, mayHaveRun);
  }

  @Override
  public final OutgoingCall.@Nullable Streams streams() {
    return streams;
  }

  @Override
  public boolean whenDecoding(Runnable task) {
    return false;
  }
}
