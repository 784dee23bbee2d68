package org.writablerpc.core.internal.nativewire;

import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.transport.Framing;
import org.writablerpc.io.internal.bytes.BigEndian;

/** The prefix of this library's own frames, of which the first and no other is a greeting. */
public class NativeFraming implements Framing {
  /** A shared instance that only seals frames, which changes no state. */
  static final Framing SEALER = new NativeFraming();

  private boolean greeted;

  public NativeFraming() {}

  @Override
  public final int prefixBytes(byte[] prefix, int count) {
    return FrameType.PREFIX_BYTES;
  }

  @Override
  public final int frameBytes(byte[] prefix) throws ProtocolException {
    int frameBytes = BigEndian.getInt(prefix, 0);
    if (frameBytes <= FrameType.PREFIX_BYTES) {
      throw new ProtocolException("a frame declares a length of " + frameBytes + " bytes");
    }
    return frameBytes;
  }

  @Override
  public final int payloadOffset() {
    return FrameType.PREFIX_BYTES;
  }

  @Override
  public final @Nullable FrameType type(byte[] prefix) throws ProtocolException {
    FrameType type = FrameType.of(prefix[FrameType.TYPE_OFFSET]);
    if (greeted == (type == FrameType.HELLO || type == FrameType.REFUSED)) {
      throw new ProtocolException(
          greeted ? "a second greeting came" : "the first frame is no HELLO");
    }
    greeted = true;
    return type;
  }

  @Override
  public final int id(byte[] prefix) {
    return BigEndian.getInt(prefix, FrameType.ID_OFFSET);
  }

  @Override
  public final void seal(byte[] frame, int length, int id) {
    BigEndian.putInt(frame, 0, length);
    BigEndian.putInt(frame, FrameType.ID_OFFSET, id);
  }
}
