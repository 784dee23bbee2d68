package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.Instantiator;

/**
 * A value of one of a fixed list of classes, written after its one-byte index in that list. It is
 * far smaller than an ObjectWritable, and the input cannot name any other class.
 */
public abstract class GenericWritable implements Writable, Configurable {
  /** A type's index is written as one byte. */
  private static final int MAX_TYPES = 255;

  private int index;
  private @Nullable Writable value;
  private @Nullable Configuration conf;

  /** Starts with no value. */
  public GenericWritable() {}

  /** Returns at most 255 classes. Their order is part of the format, so only ever append. */
  protected abstract Class<? extends Writable>[] getTypes();

  /**
   * Holds {@code value}.
   *
   * @throws IllegalArgumentException unless its exact class is listed; nothing changes then
   */
  public void set(Writable value) {
    int found = Arrays.asList(getTypes()).indexOf(value.getClass());
    if (found < 0 || found >= MAX_TYPES) {
      throw new IllegalArgumentException(value.getClass().getName() + " is not among the "
          + (found < 0 ? "" : "first " + MAX_TYPES + " ") + "types of "
          + getClass().getName());
    }
    this.index = found;
    this.value = value;
  }

  /** Returns the value, or null if none has been set or read. */
  public @Nullable Writable get() {
    return value;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    Writable held = value;
    if (held == null) {
      throw new IOException(
          "Cannot write a " + getClass().getName() + " whose value has not been set");
    }
    Instantiator.checkReadable(held.getClass());
    CodecContext context = CodecContext.enter(conf);
    try {
      Buffers.writeByte(out, index);
      held.write(out);
    } finally {
      context.exit();
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    int found = Buffers.direct(in).readUnsignedByte();
    Class<? extends Writable>[] types = getTypes();
    if (found >= Math.min(types.length, MAX_TYPES)) {
      throw new IOException(getClass().getName() + " has " + types.length
          + " types, but the input has index " + found);
    }
    CodecContext context = CodecContext.enter(conf);
    try {
      context.charge(Elements.OBJECT_BYTES);
      Writable read =
          Instantiator.of(types[found]).newForReading(conf != null ? conf : context.conf());
      read.readFields(in);
      index = found;
      value = read;
    } finally {
      context.exit();
    }
  }

  @Override
  public void setConf(@Nullable Configuration conf) {
    this.conf = conf;
  }

  @Override
  public @Nullable Configuration getConf() {
    return conf;
  }

  @Override
  public String toString() {
    return value == null
        ? "GW[(null)]"
        : "GW[class=" + value.getClass().getName() + ",value=" + value + "]";
  }
}
