package org.writablerpc.core.internal.transport;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How a wire says where a frame ends, what kind it is and which call it belongs to. */
public interface Framing {
  /** The most that {@link #prefixBytes} may ask for. */
  int MAX_PREFIX_BYTES = 32;

  /** How many of a frame's first bytes say all that, as far as the {@code count} so far show. */
  int prefixBytes(byte[] prefix, int count) throws IOException;

  /** The length of the whole frame, which is at least that of its prefix. */
  int frameBytes(byte[] prefix) throws IOException;

  /** Where in a frame its payload begins, which may be inside the prefix. */
  int payloadOffset();

  /** Asked once for each frame. Null has the frame skipped. */
  @Nullable
  FrameType type(byte[] prefix) throws IOException;

  int id(byte[] prefix) throws IOException;

  /** Fills in the length and the id of a frame that has been written. Any thread may call this. */
  void seal(byte[] frame, int length, int id);
}
