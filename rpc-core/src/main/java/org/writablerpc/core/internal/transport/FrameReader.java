package org.writablerpc.core.internal.transport;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream of bytes into frames, each in a heap array of its own. Accessed only on the event loop.
 *
 * <p>Invariant: a frame's array is reserved before it is made, and grows in step with the bytes
 * that arrive, so a declared length costs nothing. A frame that is refused is skipped, and the
 * stream goes on.
 */
public final class FrameReader {
  /** The limit on frames that carry no values. */
  private static final int MAX_CONTROL_BYTES = 8192;

  /** The least that an array grows to, so that a small frame is allocated once. */
  private static final int FIRST_STEP = 1024;

  /** An array is at most this many times what has arrived. A large factor keeps copies few. */
  private static final int GROWTH = 8;

  private static final byte[] EMPTY = {};

  /** Takes the frames. */
  public interface Receiver {
    /** Asks for more memory for the payload of a frame that carries values. */
    boolean reserve(FrameType type, int bytes);

    /** Returns what was reserved for a frame that will not be delivered. */
    void unreserve(int bytes);

    /** Takes a frame and, if it carries values, the reservation of its payload's length. */
    void onFrame(FrameType type, int id, Payload payload) throws IOException;

    /** Hears of a frame that is being skipped, because it is over the limit or has no room. */
    void onRefused(FrameType type, int id, int frameBytes) throws IOException;
  }

  private final Receiver receiver;
  private final int maxFrameBytes;
  private final byte[] prefix = new byte[Framing.MAX_PREFIX_BYTES];
  private int prefixBytes;
  private boolean pastPrefix;

  // The frame in progress. It has no type while it is being skipped.
  private @Nullable FrameType type;
  private byte[] payload = EMPTY;
  private int id;
  private int frameBytes;
  private int reserved;
  private int length;
  private int arrived;

  public FrameReader(Receiver receiver, int maxFrameBytes) {
    this.receiver = receiver;
    this.maxFrameBytes = maxFrameBytes;
  }

  /** Consumes bytes up to the end of the next frame, or all of them if it does not end there. */
  public void read(ByteBuf in, Framing framing) throws IOException {
    if (!pastPrefix) {
      if (!readPrefix(in, framing)) {
        return;
      }
      begin(framing);
    }
    int step = Math.min(in.readableBytes(), length - arrived);
    if (type != null && arrived + step > reserved) {
      grow(type, arrived + step);
    }
    if (type == null) {
      in.skipBytes(step);
    } else {
      in.readBytes(payload, arrived, step);
    }
    arrived += step;
    if (arrived == length) {
      end();
    }
  }

  /** Whether part of a frame has arrived. */
  boolean isMidFrame() {
    return prefixBytes > 0;
  }

  /** The bytes held for the frame in progress. */
  int heldBytes() {
    return reserved;
  }

  /** Lets go of the frame in progress, and skips what is left of it. */
  public void abandon() {
    if (type != null && type.carriesValues()) {
      receiver.unreserve(reserved);
    }
    type = null;
    reserved = 0;
    payload = EMPTY;
  }

  private boolean readPrefix(ByteBuf in, Framing framing) throws IOException {
    for (int missing; (missing = framing.prefixBytes(prefix, prefixBytes) - prefixBytes) > 0; ) {
      if (!in.isReadable()) {
        return false;
      }
      int step = Math.min(in.readableBytes(), missing);
      in.readBytes(prefix, prefixBytes, step);
      prefixBytes += step;
    }
    return true;
  }

  private void begin(Framing framing) throws IOException {
    frameBytes = framing.frameBytes(prefix);
    FrameType next = framing.type(prefix);
    id = framing.id(prefix);
    if (next != null && !next.carriesValues() && frameBytes > MAX_CONTROL_BYTES) {
      throw new ProtocolException("a %s frame declares %d bytes, over the limit of %d"
          .formatted(next, frameBytes, MAX_CONTROL_BYTES));
    }
    pastPrefix = true;
    int offset = framing.payloadOffset();
    length = frameBytes - offset;
    arrived = 0;
    type = next;
    if (next != null && next.carriesValues() && frameBytes > maxFrameBytes) {
      refuse(next);
    }
    int early = prefixBytes - offset;
    if (early > 0 && type != null) {
      grow(type, early);
      System.arraycopy(prefix, offset, payload, 0, Math.min(early, reserved));
    }
    arrived = early;
  }

  private void grow(FrameType growing, int needed) throws IOException {
    int size = (int) Math.min(length, Math.max(FIRST_STEP, (long) GROWTH * needed));
    int more = growing.carriesValues() ? size - reserved : 0;
    if (more > 0 && !receiver.reserve(growing, more)) {
      refuse(growing);
      return;
    }
    reserved = size;
    try {
      byte[] smaller = payload;
      payload = FrameArrays.take(size);
      if (arrived > 0) {
        System.arraycopy(smaller, 0, payload, 0, arrived);
        FrameArrays.giveBack(smaller);
      }
    } catch (OutOfMemoryError e) {
      if (!growing.carriesValues()) {
        throw e;
      }
      // The application has filled the heap. That costs this call, not the connection.
      refuse(growing);
    }
  }

  private void refuse(FrameType refused) throws IOException {
    abandon();
    receiver.onRefused(refused, id, frameBytes);
  }

  private void end() throws IOException {
    FrameType ended = type;
    byte[] whole = payload;
    type = null;
    payload = EMPTY;
    reserved = 0;
    prefixBytes = 0;
    pastPrefix = false;
    if (ended != null) {
      receiver.onFrame(ended, id, new Payload(whole, length));
    }
  }
}
