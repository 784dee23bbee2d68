package org.writablerpc.server;

import java.net.SocketAddress;
import java.security.Principal;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.MemoryReservation;
import org.writablerpc.core.internal.loop.Job;
import org.writablerpc.core.internal.loop.JobSource;
import org.writablerpc.core.internal.scope.CallScope;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.OpenCalls;
import org.writablerpc.core.internal.transport.Payload;

/**
 * The life of one call on the server, from its admission to its end. A subclass makes the reply.
 *
 * <p>The loop admits the call; one thread then {@link #serve}s it; and the loop ends it in {@link
 * #run}. The loop may {@link #abandon} it at any time. The phase settles the one race that matters:
 * a call that is abandoned while WAITING never starts.
 */
abstract class ServerCall extends CallScope implements Job, OpenCalls.Call, AdmittedCall, Runnable {
  private static final int WAITING = 0;
  private static final int ABANDONED = 1;
  private static final int RUNNING = 2;

  /** No thread has the call. Its reply depends on a future, which may never complete. */
  private static final int PENDING = 3;

  private static final AtomicIntegerFieldUpdater<ServerCall> PHASE =
      AtomicIntegerFieldUpdater.newUpdater(ServerCall.class, "phase");

  private static final int OBJECT_BYTES = 256;
  private static final int HEADER_BYTES = 160;

  /** Running times matter only when calls queue, so the others do not pay for reading the clock. */
  private static final long QUEUED_NANOS = 1_000_000;

  final ServerConnection connection;
  final int id;
  final long arrived;
  final MemoryReservation charge;

  private final long deadline;
  private volatile int phase;

  /** A user's executor has the call, and may drop it without a word. */
  volatile boolean leftToExecutor;

  // Passed from thread to thread with the call.
  private @Nullable Payload payload;
  private @Nullable Principal principal;
  private int promised;
  private @Nullable Reply reply;

  /** The loop's: whether the call is in its connection's table. */
  private boolean open = true;

  /** Takes over the charge for the payload and the overhead. */
  ServerCall(ServerConnection connection, int id, Payload payload, CallFields fields) {
    this.connection = connection;
    this.id = id;
    this.payload = payload;
    arrived = connection.link().readAt();
    deadline = arrived + fields.nanosLeft();
    charge = new MemoryReservation(connection.account, payload.length() + overheadOf(fields));
  }

  /** The heap that a call takes beside its payload. */
  static long overheadOf(CallFields fields) {
    int headers = fields.headers().size();
    return OBJECT_BYTES + (headers == 0 ? 0 : (long) headers * HEADER_BYTES + fields.bodyStart());
  }

  /** How large the reply is likely to be. */
  abstract int expectedReplyBytes();

  /**
   * Runs the user code for a call that has started.
   *
   * @return true if the reply is set; false if the subclass will {@link #finish} the call later
   */
  abstract boolean serve();

  @Override
  public final long arrivedAt() {
    return arrived;
  }

  @Override
  public @Nullable ServedMethod streamingMethod() {
    return null;
  }

  @Override
  public void start(@Nullable Principal caller) {
    principal = caller;
    connection.loop.submit(this);
  }

  @Override
  public final void deny(Failure failure) {
    fail(failure);
    run();
  }

  /** Whether the reply will have somewhere to go, or the call needs none. */
  final boolean mayStart() {
    if (promised > 0 || phase != WAITING) {
      return true;
    }
    promised = connection.window.tryPromise(expectedReplyBytes());
    return promised != ReplyWindow.REFUSED;
  }

  @Override
  public final @Nullable Runnable work(long now) {
    if (!mayStart()) {
      return () -> connection.window.holdBack(this);
    }
    return phase != WAITING || dispatch(now) ? this : null;
  }

  /** Serves the call on this thread, unless a subclass has another. Returns as {@link #serve}. */
  boolean dispatch(long now) {
    return serveHere(now);
  }

  final boolean serveHere(long now) {
    if (!claim() || !isWorthStarting(now)) {
      return true;
    }
    CallScope outer = swap(this);
    try {
      return serve();
    } catch (Throwable t) {
      connection.server.log.callFailed(connection.peer(), t);
      fail(new Failure(Status.INTERNAL, true, "the server failed; its log says why", null));
      return true;
    } finally {
      swap(outer);
      if (now - arrived > QUEUED_NANOS) {
        habit().recordService(connection.loop.now() - now);
      }
    }
  }

  /** Takes the call for this thread. False if it was abandoned, or another thread has it. */
  final boolean claim() {
    return PHASE.compareAndSet(this, WAITING, RUNNING);
  }

  /**
   * Under overload, a first-in queue would start every call just too late to be of use. So one that
   * has queued long is refused unless its usual running time, and a margin, is left.
   */
  private boolean isWorthStarting(long now) {
    long waited = now - arrived;
    long left = deadline - now;
    if (left <= 0) {
      refuse(Status.DEADLINE_EXCEEDED, "its time ran out before the server could start it");
    } else if (waited > left / 8 && left < habit().typicalNanos() * 3 / 2 + waited / 8) {
      refuse(Status.OVERLOADED, "it waited too long in the server's queue to finish in time");
    }
    return reply == null;
  }

  /** The payload, which the call no longer keeps. */
  final Payload takePayload() {
    Payload taken = Objects.requireNonNull(payload);
    payload = null;
    return taken;
  }

  /** Charges for a large reply in advance, so that a lack of room is found before the handler. */
  final boolean tryReserveReply() {
    return promised <= 0 || charge.tryAdd(promised);
  }

  /** Sets the reply; null if nobody waits for one. */
  void reply(@Nullable Reply reply) {
    connection.window.replaceOnItsWay(this.reply, reply);
    this.reply = reply;
  }

  final void fail(Failure failure) {
    reply(Reply.failure(connection, id, failure));
  }

  final void refuse(Status status, String reason) {
    fail(Failure.neverRan(status, reason));
  }

  /** Notes that this thread is leaving the call to a future. */
  final void pend() {
    phase = PENDING;
    if (isCancelled()) {
      connection.loop.execute(this::letGo);
    }
  }

  /** Has the loop end the call. For a thread that is not running it as a job. */
  final void finish() {
    connection.loop.execute(this);
  }

  /** Ends the call, on the loop, when it has been served or never will be. */
  @Override
  public final void run() {
    connection.window.replaceOnItsWay(reply, null);
    if (reply != null && open) {
      open = false;
      connection.end(id, reply);
      onEnded();
    } else if (reply != null) {
      reply.onDropped();
    } else {
      expire();
    }
    reply = null;
    letGo();
    connection.orphans.remove(this);
  }

  /** Called once, on the loop, when the call has left its connection's table. */
  void onEnded() {}

  /** Releases what the call holds, on the loop, once no thread needs it. May be called again. */
  void letGo() {
    charge.close();
    if (promised > 0) {
      int bytes = promised;
      promised = 0;
      connection.window.settle(bytes);
    }
  }

  @Override
  public final void expire() {
    abandon(Status.DEADLINE_EXCEEDED, "its time ran out");
  }

  @Override
  public final void abandon(Status status, String reason) {
    if (open) {
      close(Failure.neverRan(status, reason), false);
    }
  }

  /** The same for a client that no longer listens. */
  final void onCancelled() {
    close(null, false);
  }

  final void onConnectionLost() {
    close(null, outlivesConnection());
  }

  /** Whether the client may come back for the reply on another connection. */
  boolean outlivesConnection() {
    return false;
  }

  private void close(@Nullable Failure answer, boolean letRun) {
    open = false;
    boolean started = !PHASE.compareAndSet(this, WAITING, ABANDONED);
    if (started && letRun && !isCancelled()) {
      connection.orphans.add(this);
    } else {
      cancelHandler();
    }
    if (!started) {
      // The overhead stays charged until the queue lets go of the call.
      charge.release(takePayload().length());
    }
    connection.end(id, answer == null ? null : abandonment(answer, started));
    onEnded();
    if (!started && leftToExecutor) {
      letGo();
    }
  }

  private Reply abandonment(Failure why, boolean started) {
    String reason = why.reason() + (started ? " while it was running" : " before it started");
    return Reply.failure(connection, id, new Failure(why.status(), started, reason, null));
  }

  final void cancelHandler() {
    cancel(connection.server.loops::runBlocking);
    if (phase == PENDING) {
      letGo();
    }
  }

  @Override
  public final JobSource lane() {
    return connection.lane;
  }

  @Override
  public final long deadline() {
    return deadline;
  }

  @Override
  public final long nanosLeft() {
    return deadline - connection.loop.now();
  }

  @Override
  public final SocketAddress remoteAddress() {
    return connection.remoteAddress;
  }

  @Override
  public final @Nullable Principal principal() {
    return principal;
  }
}
