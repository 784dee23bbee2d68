package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.writablerpc.io.internal.bytes.ByteSink;

/**
 * Reaches the array behind our own buffers.
 *
 * <p>The data methods of the JDK's streams are final and go byte by byte or through a scratch array,
 * so the built-in types bypass them. A subclass of a buffer may have overridden something, and is
 * never bypassed.
 */
final class Buffers {
  static final byte[] EMPTY = {};

  private Buffers() {}

  /** The fastest input that is equivalent to {@code in}. */
  static DataInput direct(DataInput in) {
    return in.getClass() == DataInputBuffer.class && ((DataInputBuffer) in).isPlain()
        ? ((DataInputBuffer) in).source
        : in;
  }

  /** The fastest output that is equivalent to {@code out}. Call {@link #settle} after using it. */
  static DataOutput direct(DataOutput out) {
    return out.getClass() == DataOutputBuffer.class ? ((DataOutputBuffer) out).sink : out;
  }

  /** Makes the {@code size()} of {@code out} include what was written to it directly. */
  static void settle(DataOutput out) {
    if (out.getClass() == DataOutputBuffer.class) {
      ((DataOutputBuffer) out).settle();
    }
  }

  static void writeByte(DataOutput out, int value) throws IOException {
    direct(out).writeByte(value);
    settle(out);
  }

  static void writeInt(DataOutput out, int value) throws IOException {
    direct(out).writeInt(value);
    settle(out);
  }

  /** One and a half times {@code size}, or as near as an array can be. */
  static int halfAgain(int size) {
    return (int) Math.max(size, Math.min(size * 3L / 2, ByteSink.MAX_ARRAY_LENGTH));
  }
}
