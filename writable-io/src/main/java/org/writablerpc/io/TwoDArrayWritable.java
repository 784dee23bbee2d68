package org.writablerpc.io;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.PrimitiveArrays;
import org.writablerpc.io.internal.classes.CodecContext;

/**
 * Rows of one class's values, written as the row count, each row's length, and the values. As with
 * {@link ArrayWritable}, a call, a map or an ObjectWritable needs a subclass that fixes the class.
 */
public class TwoDArrayWritable implements Writable {
  private final Elements elements;
  private Writable @Nullable [][] rows;

  /** Starts with no array; {@code valueClass} must be a Writable. */
  public TwoDArrayWritable(Class<?> valueClass) {
    elements = Elements.of(valueClass);
  }

  /** Adopts {@code rows} without copying. */
  public TwoDArrayWritable(Class<?> valueClass, Writable[][] rows) {
    this(valueClass);
    this.rows = rows;
  }

  /** Adopts {@code rows} without copying. */
  public void set(Writable[][] rows) {
    this.rows = rows;
  }

  /** Returns the array itself, or null if none has been set or read. */
  public Writable @Nullable [][] get() {
    return rows;
  }

  /** Returns the same values in new rows that are typed by the value class. */
  public Object toArray() {
    Writable[][] held = requireNonNull(rows, "No array has been set or read");
    Class<? extends Object[]> rowType = elements.type().arrayType().asSubclass(Object[].class);
    Object[] copy = (Object[]) Array.newInstance(rowType, held.length);
    Arrays.setAll(copy, i -> Arrays.copyOf(held[i], held[i].length, rowType));
    return copy;
  }

  /** Fails without writing if a row or value is null, or would read back as something else. */
  @Override
  public void write(DataOutput out) throws IOException {
    Writable[][] held = rows;
    if (held == null) {
      throw new IOException("Cannot write a TwoDArrayWritable whose array has not been set");
    }
    for (Writable[] row : held) {
      elements.check(row);
    }
    CodecContext context = CodecContext.enter(null);
    try {
      Buffers.writeInt(out, held.length);
      for (Writable[] row : held) {
        Buffers.writeInt(out, row.length);
      }
      for (Writable[] row : held) {
        Elements.write(out, row);
      }
    } finally {
      context.exit();
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    CodecContext context = CodecContext.enter(null);
    try {
      DataInput direct = Buffers.direct(in);
      int[] lengths = (int[]) PrimitiveArrays.INT.read(direct, direct.readInt());
      context.charge((long) lengths.length * Elements.OBJECT_BYTES);
      Writable[][] read = new Writable[lengths.length][];
      for (int i = 0; i < read.length; i++) {
        read[i] = elements.read(in, lengths[i], context);
      }
      rows = read;
    } finally {
      context.exit();
    }
  }
}
