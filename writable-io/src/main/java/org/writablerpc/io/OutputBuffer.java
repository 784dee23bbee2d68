package org.writablerpc.io;

import java.io.DataInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.Payloads;

/** A reusable {@link java.io.OutputStream} over a growing byte array. Not thread-safe. */
public class OutputBuffer extends FilterOutputStream {
  private final ByteSink sink;

  /** Starts with a small array. */
  public OutputBuffer() {
    this(new ByteSink(DataOutputBuffer.DEFAULT_CAPACITY));
  }

  private OutputBuffer(ByteSink sink) {
    super(sink);
    this.sink = sink;
  }

  /** Returns the backing array, which is valid up to {@link #getLength}. */
  public byte[] getData() {
    return sink.array();
  }

  /** Returns the number of bytes written since the last {@link #reset}. */
  public int getLength() {
    return sink.size();
  }

  /** Empties this buffer, keeps its array, and returns it. */
  public OutputBuffer reset() {
    sink.reset();
    return this;
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    sink.write(bytes, start, length);
  }

  /** Appends exactly {@code length} bytes of {@code in}, or nothing if it ends before that. */
  public void write(InputStream in, int length) throws IOException {
    Payloads.copy(new DataInputStream(in), length, sink);
  }
}
