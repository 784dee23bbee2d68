package org.writablerpc.io;

import java.io.FilterInputStream;
import org.writablerpc.io.internal.bytes.ByteSource;

/** A reusable {@link java.io.InputStream} over a byte array. Not thread-safe. */
public class InputBuffer extends FilterInputStream {
  private final ByteSource source;

  /** Starts empty. */
  public InputBuffer() {
    this(new ByteSource());
  }

  private InputBuffer(ByteSource source) {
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
  }

  /** Returns the index in the whole array of the next byte. */
  public int getPosition() {
    return source.position();
  }

  /** Returns the index in the whole array at which the input ends. */
  public int getLength() {
    return source.limit();
  }
}
