package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.Payloads;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.Compression;

/**
 * A Writable whose fields are stored as zlib and inflated only when used, so that passing it along
 * is cheap. A subclass calls {@link #ensureInflated} before it gets or sets any field.
 *
 * <p>Inflating obeys the limits and the allow-list of the read that brought the bytes. Not
 * thread-safe, even for getters, until it is inflated.
 */
public abstract class CompressedWritable implements Writable {
  /** What was read and has not been inflated; while it is here, the fields are stale. */
  private @Nullable Stored stored;

  /** Creates an instance of a subclass. */
  public CompressedWritable() {}

  /** Writes the fields. */
  protected abstract void writeCompressed(DataOutput out) throws IOException;

  /** Reads the fields. */
  protected abstract void readFieldsCompressed(DataInput in) throws IOException;

  @Override
  public final void write(DataOutput out) throws IOException {
    if (stored != null) {
      WritableUtils.writeSized(out, stored.bytes, stored.bytes.length);
      return;
    }
    DataOutputBuffer fields = new DataOutputBuffer();
    writeCompressed(fields);
    ByteSink compressed = Compression.deflate(fields.getData(), fields.getLength());
    WritableUtils.writeSized(out, compressed.array(), compressed.size());
  }

  @Override
  public final void readFields(DataInput in) throws IOException {
    DataInput direct = Buffers.direct(in);
    int length = Payloads.checkLength(direct.readInt(), "A CompressedWritable");
    CodecContext context =
        CodecContext.enter(this instanceof Configurable own ? own.getConf() : null);
    try {
      context.charge(3 * Elements.OBJECT_BYTES);
      stored = new Stored(Payloads.read(direct, length), context.capture());
    } finally {
      context.exit();
    }
  }

  /**
   * Brings the fields up to date with the last read.
   *
   * @throws UncheckedIOException if the bytes are damaged or past a limit
   */
  protected void ensureInflated() {
    Stored pending = stored;
    if (pending == null) {
      return;
    }
    // Cleared first, because readFieldsCompressed may use setters that come back here.
    stored = null;
    boolean inflated = false;
    try {
      pending.rules.run(() -> inflate(pending.bytes));
      inflated = true;
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot inflate a " + getClass().getName() + ": " + e.getMessage(), e);
    } finally {
      stored = inflated ? null : pending;
    }
  }

  private void inflate(byte[] compressed) throws IOException {
    ByteSink fields = Compression.inflate(compressed);
    DataInputBuffer in = new DataInputBuffer();
    in.reset(fields.array(), fields.size());
    readFieldsCompressed(in);
  }

  private static final class Stored {
    final byte[] bytes;
    final CodecContext.Captured rules;

    Stored(byte[] bytes, CodecContext.Captured rules) {
      this.bytes = bytes;
      this.rules = rules;
    }
  }
}
