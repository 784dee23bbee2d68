package org.writablerpc.client;

import org.writablerpc.core.internal.method.CallEndingStream;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.loop.BlockingHistory;
import org.writablerpc.core.internal.loop.AdaptiveSpin;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.call.InterceptorChain;
import org.writablerpc.core.internal.method.StreamDescriptor;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.core.internal.transport.ClientMethodCodec;
import org.writablerpc.core.internal.stream.ItemPublisher;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.FrameLimit;
import org.writablerpc.core.internal.transport.Hello;
import org.writablerpc.core.internal.call.Printable;
import org.writablerpc.core.internal.transport.SizeHint;
import org.writablerpc.io.internal.bytes.ByteSink;

/** One method of one proxy: takes a call through the interceptors, encodes it and starts it. */
final class Stub {
  final Client client;
  final RemoteMethod remote;
  final ClientMethodCodec spelling;

  /** Of the code that runs when one of this method's futures completes. */
  final BlockingHistory habit = new BlockingHistory();

  final AdaptiveSpin spin = new AdaptiveSpin();

  private final InterceptorChain interceptors;
  private final long timeoutNanos;
  private final AtomicBoolean stopped;
  private final SizeHint requestSize = new SizeHint();

  Stub(Client client, Protocol protocol, RemoteMethod remote, AtomicBoolean stopped) {
    this.client = client;
    this.remote = remote;
    this.stopped = stopped;
    spelling = client.wire.call(protocol, remote);
    interceptors = new InterceptorChain(
        client.settings.interceptors(), protocol.name(), remote.method(), false);
    long usual = remote.isStreaming() ? Limits.FOREVER_NANOS : client.settings.timeoutNanos();
    timeoutNanos = remote.timeoutNanos() > 0 ? remote.timeoutNanos() : usual;
    if (spelling.isKeyed()) {
      client.prepareId();
    }
  }

  /** Makes a call. Returns its result or, for an asynchronous method, its future. */
  @SuppressWarnings("FutureReturnValueIgnored") // The proxy returns it as the future that it is.
  @Nullable
  Object call(@Nullable Object[] arguments, Map<String, String> headers, long viewTimeoutNanos)
      throws Throwable {
    CallScope parent = CallScope.current();
    long nanos = viewTimeoutNanos > 0 ? viewTimeoutNanos : timeoutNanos;
    if (parent != null) {
      nanos = Math.min(nanos, parent.nanosLeft());
    }
    Terms terms = new Terms(nanos, client.loop.now() + nanos, parent);
    try {
      Object result = interceptors.isEmpty()
          ? newCall(arguments, headers, terms).make()
          : new InterceptedCall(this, arguments, terms).run(interceptors, headers);
      return remote.download() != null && result instanceof Stream<?> items
          ? CallEndingStream.of(items)
          : result;
    } catch (Exception e) {
      if (remote.isAsync()) {
        return CompletableFuture.failedFuture(e);
      }
      if (returnsPublisher()) {
        return ItemPublisher.failed(e);
      }
      throw e;
    }
  }

  ClientCall newCall(@Nullable Object[] arguments, Map<String, String> headers, Terms terms)
      throws Exception {
    if (remote.isAsync()) {
      return new FutureCall(this, arguments, headers, terms);
    }
    return remote.download() == null
        ? new BlockingCall(this, arguments, headers, terms)
        : new DownloadCall(this, arguments, headers, terms);
  }

  boolean returnsPublisher() {
    StreamDescriptor items = remote.download();
    return items != null && !items.isBlocking();
  }

  void checkStart(Terms terms) throws Exception {
    Failure failure = terms.overBeforeStart();
    if (stopped.get()) {
      failure = Failure.neverRan(Status.CANCELLED, "its proxy has been stopped");
    } else if (Thread.currentThread().isInterrupted() && !remote.isAsync() && !returnsPublisher()) {
      failure = Failure.neverRan(Status.CANCELLED, ClientCall.INTERRUPTED);
    }
    if (failure != null) {
      throw exception(failure);
    }
  }

  /** Runs user code. */
  @Nullable
  String token() throws Exception {
    Supplier<String> supplier = client.settings.token();
    String token;
    try {
      token = supplier == null ? null : supplier.get();
    } catch (RuntimeException e) {
      String reason = "the token's supplier threw " + e.getClass().getName();
      throw exception(new Failure(Status.UNAUTHENTICATED, false, reason, e));
    }
    if (token != null && !Hello.fits(token)) {
      String reason = "the token is over the limit of " + Hello.MAX_TOKEN_BYTES + " bytes";
      throw exception(Failure.neverRan(Status.UNAUTHENTICATED, reason));
    }
    return token;
  }

  /** Returns the frame, already charged to the client. Runs user code. */
  ByteSink encode(@Nullable Object[] arguments, Map<String, String> headers) throws Exception {
    int limit = client.settings.limits().maxFrameBytes();
    ByteSink frame;
    try {
      frame = spelling.writeCall(arguments, headers, requestSize.capacity(), limit);
    } catch (IOException e) {
      throw exception(Failure.ofOutput(
          "the client cannot send the arguments",
          "the request",
          e,
          FrameLimit.ofClient(limit),
          false));
    }
    requestSize.record(frame.size());
    if (!client.account.tryCharge(ClientCall.heldBytes(frame.array().length))) {
      throw exception(Failure.noRoom("client", "a request", frame.size(), limit, false));
    }
    return frame;
  }

  /** What the caller gets for a failure that no one server had a part in. */
  Exception exception(Failure failure) {
    return asDeclared(rpcException(failure, null));
  }

  Exception asDeclared(RpcException exception) {
    return remote.declaresIoException() && !returnsPublisher()
        ? spelling.wrap(exception)
        : exception;
  }

  RpcException rpcException(Failure failure, @Nullable Endpoint server) {
    String message = remote + " at " + (server == null ? client.servers : server.peer) + " failed ("
        + failure.status() + "): " + Printable.of(failure.reason());
    return CallFailures.mark(
        new RpcException(failure.status(), message, failure.mayHaveRun(), failure.cause()));
  }

  /**
   * Has a new exception name the method, in place of the trace of a library thread. Recording where
   * each call was made would cost every call that succeeds.
   */
  <T extends Throwable> T traced(T failure) {
    if (remote.isAsync() || returnsPublisher()) {
      failure.setStackTrace(new StackTraceElement[] {remote.frame()});
    }
    return failure;
  }
}
