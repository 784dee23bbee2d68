package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A Writable that begins with a version byte. A subclass calls {@code super} first in {@code write}
 * and {@code readFields}, and may catch {@link VersionMismatchException} to read an older layout.
 */
public abstract class VersionedWritable implements Writable {
  /** Creates an instance of a subclass. */
  public VersionedWritable() {}

  /** Returns the version of the layout that this class writes. */
  public abstract byte getVersion();

  @Override
  public void write(DataOutput out) throws IOException {
    Buffers.writeByte(out, getVersion());
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    byte found = Buffers.direct(in).readByte();
    if (found != getVersion()) {
      throw new VersionMismatchException(getVersion(), found);
    }
  }
}
