package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.writablerpc.io.internal.bytes.BigEndian;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.Payloads;

/** A reusable {@link java.io.DataOutput} over a growing byte array. Not thread-safe. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // One thread owns a buffer.
public class DataOutputBuffer extends DataOutputStream {
  /** The same as a {@code ByteArrayOutputStream} starts with. */
  static final int DEFAULT_CAPACITY = 32;

  final ByteSink sink;

  /** Starts with a small array. */
  public DataOutputBuffer() {
    this(DEFAULT_CAPACITY);
  }

  /** Starts with an array of {@code capacity} bytes. */
  public DataOutputBuffer(int capacity) {
    this(new ByteSink(capacity));
  }

  private DataOutputBuffer(ByteSink sink) {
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
  public DataOutputBuffer reset() {
    sink.reset();
    settle();
    return this;
  }

  @Override
  public void write(int value) throws IOException {
    sink.write(value);
    settle();
  }

  @Override
  public void write(byte[] bytes, int start, int length) throws IOException {
    sink.write(bytes, start, length);
    settle();
  }

  /** Appends exactly {@code length} bytes of {@code in}, or nothing if it ends before that. */
  public void write(DataInput in, int length) throws IOException {
    Payloads.copy(Buffers.direct(in), length, sink);
    settle();
  }

  /** Writes this buffer's content to {@code target}. */
  public void writeTo(OutputStream target) throws IOException {
    target.write(sink.array(), 0, sink.size());
  }

  /**
   * Overwrites four bytes, such as a length that was not known at the time.
   *
   * @throws IllegalStateException unless all four have been written already
   */
  public void writeInt(int value, int offset) throws IOException {
    if (offset < 0 || offset > sink.size() - Integer.BYTES) {
      throw new IllegalStateException(
          "Cannot overwrite 4 bytes at offset " + offset + " of the " + sink.size() + " written");
    }
    BigEndian.putInt(sink.array(), offset, value);
  }

  /** Brings the count behind the final {@link #size} up to date. */
  final void settle() {
    written = sink.size();
  }
}
