package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.apache.hadoop.io.CompressedWritable;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.classes.Instantiator;

/**
 * The stream from which one of Hadoop's Writables is read. It checks class names and compressed data
 * before it hands them over. Both are read in bulk after their length, so no other read is checked.
 * Owned by the thread that reads the value.
 */
class GuardedInput extends InputStream {
  static {
    // Their first use could otherwise come deep in a nested value, where an overflow of the stack
    // would leave them unusable for good.
    Instantiator.initialize(ReadSites.class);
    Instantiator.initialize(CompressedValues.class);
  }

  /** Code that reads the fields of a value. */
  interface Fields {
    void read(DataInput in) throws IOException;
  }

  final ByteSource source;

  private final GuardedReader reader;
  private @Nullable CompressedValues compressed;

  GuardedInput(ByteSource source, GuardedReader reader) {
    this.source = source;
    this.reader = reader;
  }

  final void readInto(Writable value) throws IOException {
    readInto(value, value::readFields);
  }

  /** Hadoop always passes a {@code DataInputStream}, and some Writables count on that. */
  final void readInto(Object value, Fields fields) throws IOException {
    try {
      fields.read(new DataInputStream(this));
    } catch (IOException | RuntimeException e) {
      reader.names.onFailure(e);
      if (compressed != null) {
        compressed.checkEarlyUse(e);
      }
      throw e;
    }
    if (compressed != null) {
      compressed.inflateWithin(value, reader);
    }
  }

  @Override
  public int read() throws IOException {
    return source.read();
  }

  @Override
  public int read(byte[] target, int start, int length) throws IOException {
    Objects.checkFromIndexSize(start, length, target.length);
    if (!source.followsLength(length)) {
      return source.read(target, start, length);
    }
    if (length > source.remaining()) {
      return readRest(target, start, length);
    }
    if (CompressedValues.isReadNext(source, target, length)) {
      withholdCompressed(target);
      return length;
    }
    CompressedValues.countGzip(source, target, length);
    reader.names.check(source, target, length);
    int offset = source.take(length);
    System.arraycopy(source.array(), offset, target, start, length);
    return length;
  }

  /** Keeps back the bytes of a CompressedWritable until the whole value has been read. */
  void withholdCompressed(byte[] target) throws IOException {
    if (compressed == null) {
      compressed = new CompressedValues();
    }
    compressed.withhold(source, target);
  }

  /** Gives a CompressedWritable no bytes of a short read, since it could inflate them unchecked. */
  private int readRest(byte[] target, int start, int length) {
    return ReadStack.find().readerClass() == CompressedWritable.class
        ? -1
        : source.read(target, start, length);
  }

  @Override
  public final long skip(long count) {
    return source.skip(count);
  }

  @Override
  public final int available() {
    return source.available();
  }

  @Override
  public final boolean markSupported() {
    return true;
  }

  @Override
  public final void mark(int readLimit) {
    source.mark(readLimit);
  }

  @Override
  public final void reset() {
    source.reset();
  }
}
