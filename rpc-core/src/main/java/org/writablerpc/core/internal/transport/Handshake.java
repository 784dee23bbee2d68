package org.writablerpc.core.internal.transport;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.loop.Loop;

/**
 * A link from its first byte until both sides have greeted, and what a {@link ConnectionCodec} may do with
 * it meanwhile. For the loop's owner.
 */
public final class Handshake {
  /** One side's part in a handshake. */
  public interface Listener {
    /** Makes this side's dialect. A server is given the client's first four bytes. */
    ConnectionCodec newDialect(Handshake handshake, int firstBytes);

    /** Where the steps run that may block. */
    Executor handshakeExecutor();

    void onHello(Hello hello);

    /** The dialect cannot go on with this peer, so the link must end. */
    void onHandshakeFailed(Failure failure);
  }

  private final Loop loop;
  private final FramedConnection link;
  private final Listener listener;
  private final Future<?> timer;
  private final ByteBuffer first = ByteBuffer.allocate(Integer.BYTES);
  private @Nullable ConnectionCodec dialect;
  private boolean greeted;
  private boolean heardHello;
  private boolean closed;

  Handshake(Loop loop, FramedConnection link, Listener listener, long timeoutNanos) {
    this.loop = loop;
    this.link = link;
    this.listener = listener;
    timer = loop.schedule(
        () -> link.close(FramedConnection.timeout("left the handshake unfinished", timeoutNanos)),
        timeoutNanos);
  }

  /** Queues bytes that are no frame, ahead of all frames. */
  public void sendOpening(byte[] bytes) {
    link.sendOpening(bytes);
  }

  public void send(OutgoingFrame frame) {
    link.send(frame);
  }

  /** Reports who the peer is. A server welcomes a client that needs no further check at once. */
  public void complete(Hello peer) {
    heardHello = true;
    stopTimerIfDone();
    listener.onHello(peer);
  }

  /** Ends the link. A server tells its client the reason, and a client tells its callers. */
  public void fail(Failure failure) {
    listener.onHandshakeFailed(failure);
  }

  /** Runs a step off the loop, and then on the loop what it returns, unless the link has closed. */
  public void offLoop(Supplier<Runnable> step) {
    listener.handshakeExecutor().execute(() -> {
      Runnable then = attempt(step);
      loop.execute(() -> {
        if (!closed) {
          then.run();
        }
      });
    });
  }

  private Runnable attempt(Supplier<Runnable> step) {
    try {
      return step.get();
    } catch (Throwable t) {
      // Not its message, which may repeat a secret.
      String reason = "the credentials could not be checked: " + t.getClass().getName();
      return () -> fail(new Failure(Status.UNAVAILABLE, false, reason, t));
    }
  }

  ConnectionCodec dialect() {
    return Objects.requireNonNull(dialect);
  }

  /** Consumes the peer's opening, and says whether it has all arrived. */
  boolean readOpening(ByteBuf in) throws IOException {
    ByteBuffer bytes = in.nioBuffer();
    int start = bytes.position();
    try {
      return readOpening(bytes);
    } finally {
      in.skipBytes(bytes.position() - start);
    }
  }

  private boolean readOpening(ByteBuffer in) throws IOException {
    if (dialect == null) {
      int missing = first.remaining();
      if (in.remaining() < missing) {
        first.put(in);
        return false;
      }
      // The last of the four bytes stay in the input, so that the codec reads on from them.
      first.put(first.position(), in, in.position(), missing);
      dialect = listener.newDialect(this, first.getInt(0));
      dialect.readOpening(first.flip());
    }
    return dialect.readOpening(in);
  }

  void greet(Hello hello) {
    if (dialect == null) {
      dialect = listener.newDialect(this, 0);
    }
    dialect.greet(hello);
    greeted = true;
    stopTimerIfDone();
  }

  boolean isDone() {
    return greeted && heardHello;
  }

  private void stopTimerIfDone() {
    if (isDone()) {
      timer.cancel(false);
    }
  }

  void close() {
    closed = true;
    timer.cancel(false);
  }
}
