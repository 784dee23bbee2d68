package org.writablerpc.client;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.MemoryReservation;
import org.writablerpc.core.internal.loop.Waiter;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.core.internal.stream.Pump;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.transport.OpenCalls;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.io.internal.bytes.ByteSink;

/**
 * One call on the client. Its subclasses differ only in how the result is handed over.
 *
 * <p>The caller's thread makes it. From {@link #run} to {@link #onEnded} it is the loop's, and then
 * one thread takes its {@link #result}, exactly once.
 */
abstract class ClientCall implements OpenCalls.Call, Runnable {
  static final String INTERRUPTED = "its thread was interrupted";

  private static final int OBJECT_BYTES = 256;

  final Stub stub;
  final ByteSink request;
  final @Nullable String token;
  final @Nullable CallStreams streams;
  private final Terms terms;

  int id;

  /** Zero unless the call is deduplicated. */
  long sequence;

  @Nullable
  Pool pool;

  @Nullable
  Endpoint lastServer;

  @Nullable
  Attempt attempt;

  int attempts;

  /** Whether any attempt that is over may have run. */
  boolean mayHaveRun;

  private @Nullable Runnable parentListener;
  private @Nullable Failure failure;
  private @Nullable Payload reply;
  private int replyCharge;
  private boolean replyIsResult;

  /** Encodes the call, on the caller's thread, and charges it to the client. */
  ClientCall(Stub stub, @Nullable Object[] arguments, Map<String, String> headers, Terms terms)
      throws Exception {
    this.stub = stub;
    this.terms = terms;
    CallStreams reserved = null;
    try {
      stub.checkStart(terms);
      token = stub.token();
      reserved = stub.remote.isStreaming() ? new CallStreams(this, stub, arguments, terms) : null;
      request = stub.encode(arguments, headers);
    } catch (Throwable t) {
      if (reserved != null) {
        reserved.close();
      }
      if (stub.remote.upload() != null) {
        Pump.discard(arguments[arguments.length - 1], t);
      }
      throw t;
    }
    streams = reserved;
  }

  /** What a call is charged until it ends. */
  static long heldBytes(int frameCapacity) {
    return (long) frameCapacity + OBJECT_BYTES;
  }

  /** Starts the call, on the caller's thread, and returns what its method should. */
  abstract @Nullable Object make() throws Throwable;

  /** Hands the call over to whoever takes its result. On the loop. */
  abstract void handOver();

  /** The handler has returned a stream. On the loop, with each frame of it. */
  void onOpened() {}

  final void startAndAwait(Waiter waiter) {
    if (!stub.client.loop.executeAndAwait(this, waiter)) {
      // Only the loop knows whether the call has left, and it answers at once.
      cancel(INTERRUPTED);
      waiter.awaitUninterruptibly();
    }
  }

  /** Whether the call could be sent again from its start. */
  final boolean isRepeatable() {
    return streams == null || !streams.hasBegun();
  }

  /** Whether the time until the reply says something about the server. */
  final boolean isTimed() {
    return streams == null;
  }

  final long startedAt() {
    return terms.deadline() - terms.timeoutNanos();
  }

  /** Starts the call. */
  @Override
  public final void run() {
    CallScope parent = terms.parent();
    if (parent != null) {
      parentListener = () -> cancel(Terms.PARENT_CANCELLED);
      parent.onCancel(parentListener);
    }
    if (streams != null) {
      streams.start();
    }
    stub.client.start(this);
  }

  /** Asks the loop to end the call, if it has not ended by then. For any thread. */
  final void cancel(String reason) {
    Client client = stub.client;
    client.loop.execute(() -> {
      if (client.loop.now() >= deadline()) {
        expire();
      } else {
        client.giveUp(this, Status.CANCELLED, reason);
      }
    });
  }

  @Override
  public final long deadline() {
    return terms.deadline();
  }

  @Override
  public final void expire() {
    String note = attempt == null ? ", and no connection yet" : "";
    stub.client.giveUp(this, Status.DEADLINE_EXCEEDED, terms.lateness() + note);
  }

  final void failWith(Failure failure) {
    this.failure = failure;
  }

  /** Takes a reply, and the charge for its bytes. */
  final void answerWith(FrameType type, Payload payload) {
    replyIsResult = type == FrameType.RESULT;
    reply = payload;
    replyCharge = payload.length();
  }

  /** Stops counting a reply that may never be read. */
  final void releaseReply() {
    stub.client.account.release(replyCharge);
    replyCharge = 0;
  }

  final void onEnded() {
    stub.client.account.release(heldBytes(request.array().length));
    if (parentListener != null) {
      Objects.requireNonNull(terms.parent()).removeListener(parentListener);
    }
    if (streams != null) {
      streams.close();
    }
    handOver();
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
      throw exception(Objects.requireNonNull(failure));
    }
    reply = null;
    MemoryReservation charge;
    try {
      charge = new MemoryReservation(stub.client.account, replyCharge);
    } catch (OutOfMemoryError e) {
      releaseReply();
      throw e;
    }
    Throwable thrown;
    try {
      if (replyIsResult) {
        return stub.spelling.readResult(payload, charge);
      }
      thrown = stub.traced(stub.spelling.readThrown(payload, charge, this::remoteException));
    } catch (Throwable t) {
      thrown = exception(Failure.ofValue("the client cannot read the reply", t, true));
    } finally {
      charge.close();
      payload.recycle();
    }
    throw thrown;
  }

  private Exception remoteException(Failure failed) {
    // Both sides' timers fire together; the caller gets one message whichever was first.
    boolean late =
        failed.status() == Status.DEADLINE_EXCEEDED && stub.client.loop.now() >= deadline();
    return exception(
        late ? new Failure(failed.status(), failed.mayHaveRun(), terms.lateness(), null) : failed);
  }

  Exception exception(Failure failed) {
    return stub.traced(stub.asDeclared(rpcException(failed)));
  }

  final RpcException rpcException(Failure failed) {
    return stub.traced(stub.rpcException(failed.orMayHaveRun(mayHaveRun), lastServer));
  }
}
