package org.writablerpc.io;

import java.io.DataInputStream;
import org.writablerpc.io.internal.bytes.ByteSource;

/** A reusable {@link java.io.DataInput} over a byte array. Not thread-safe. */
public class DataInputBuffer extends DataInputStream {
  final ByteSource source;

  /** Starts empty. */
  public DataInputBuffer() {
    this(new ByteSource());
  }

  private DataInputBuffer(ByteSource source) {
    super(source);
    this.source = source;
  }

  /** Reads the first {@code length} bytes of {@code bytes} from now on, without copying them. */
  public void reset(byte[] bytes, int length) {
    reset(bytes, 0, length);
  }

  /** Reads a range of {@code bytes} from now on, without copying it, and marks its start. */
  public void reset(byte[] bytes, int start, int length) {
    source.reset(bytes, start, length);
    // The inherited readLine may have put a look-ahead stream in front of the source.
    if (in != source) {
      in = source;
    }
  }

  /** Returns the array being read. */
  public byte[] getData() {
    return source.array();
  }

  /** Returns the index in the whole array of the next byte. */
  public int getPosition() {
    return source.position();
  }

  /** Returns the index in the whole array at which the input ends. */
  public int getLength() {
    return source.limit();
  }

  /** Whether the source alone holds the unread input, with none of it in a look-ahead stream. */
  final boolean isPlain() {
    return in == source;
  }
}
