package org.writablerpc.core.internal.stream;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.transport.ItemCodec;
import org.writablerpc.core.internal.transport.SizeHint;
import org.writablerpc.io.internal.bytes.ByteSink;

/** Encodes each item as a batch of its own. Used by one producer at a time. */
final class ItemEncoder {
  /** Copying a smaller item into a shared batch costs less than a frame of its own would. */
  private static final int LARGE_BYTES = 2048;

  private final ItemCodec codec;
  private final SizeHint size = new SizeHint();
  private @Nullable ByteSink reusable;

  ItemEncoder(ItemCodec codec) {
    this.codec = codec;
  }

  /** Whether the frame is worth sending as it is. Any other is valid only until the next item. */
  static boolean isLarge(ByteSink frame) {
    return frame.size() >= LARGE_BYTES;
  }

  ByteSink encode(@Nullable Object item, int maxFrameBytes) throws IOException {
    ByteSink frame = reusable;
    if (frame == null) {
      frame = codec.newBatch(size.capacity(), maxFrameBytes);
    }
    frame.truncate(codec.headBytes());
    codec.write(frame, item);
    size.record(frame.size());
    // A paused stream is charged for a small array only.
    reusable = isLarge(frame) || frame.array().length > 2 * LARGE_BYTES ? null : frame;
    return frame;
  }
}
