package org.writablerpc.core.internal.transport;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.DeduplicationKey;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.Target;
import org.writablerpc.io.internal.bytes.ByteSink;

/**
 * Encodes and decodes the frames of one side of one connection. Accessed only on the event loop,
 * unless a method says otherwise.
 */
public interface ConnectionCodec extends Framing {
  /** Consumes what the peer sends before its frames, and says whether that has all arrived. */
  boolean readOpening(ByteBuffer in) throws IOException;

  /** Introduces this side: a client begins with this, and a server welcomes a known client. */
  void greet(Hello hello);

  /** Takes a HELLO frame. The last of them must lead to {@link Handshake#complete}. */
  void onHello(Payload payload) throws IOException;

  /** A PING, PONG, CANCEL or CLOSING frame; null if this side cannot send such a frame. */
  @Nullable
  OutgoingFrame controlFrame(FrameType type, int id);

  /** Whether the peer answers a ping, so that its silence shows that it is dead. */
  boolean answersPings();

  /** The server's side. */
  interface Server extends ConnectionCodec {
    /**
     * Tells the client why it is not welcome: in the handshake or, if the wire has no CLOSING,
     * later.
     */
    void turnAway(Failure failure);

    /** The protocol that the client opened the connection for; empty if the wire does not say. */
    default String protocol() {
      return "";
    }

    CallFields readCall(Payload payload) throws IOException;

    /** What a call is for, in order to say that the server lacks it. */
    Target readTarget(CallFields call) throws IOException;

    /** A FAILURE frame, cut to fit the limit. Any thread may call this. */
    ByteSink writeFailure(Failure failure, int limit);
  }

  /** The client's side. */
  interface Client extends ConnectionCodec {
    /** Gives a call that is about to leave its time and its key, as far as the wire has them. */
    void prepare(OutgoingFrame call, long nanosLeft, @Nullable DeduplicationKey key);

    /** Reads a FAILURE or REFUSED frame, without running user code. */
    Failure readFailure(Payload payload) throws IOException;
  }
}
