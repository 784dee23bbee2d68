package org.writablerpc.io;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.CodecContext;

/**
 * An array of one class's values, written as a count and the values.
 *
 * <p>The class is not written. To use an array in a call, a map or an ObjectWritable, declare a
 * subclass that fixes it:
 *
 * <pre>{@code
 * public class TextArray extends ArrayWritable {
 *   public TextArray() {
 *     super(Text.class);
 *   }
 * }
 * }</pre>
 */
public class ArrayWritable implements Writable {
  private final Elements elements;
  private Writable @Nullable [] values;

  /** Starts with no array. */
  public ArrayWritable(Class<? extends Writable> valueClass) {
    elements = Elements.of(valueClass);
  }

  /** Adopts {@code values} without copying. */
  public ArrayWritable(Class<? extends Writable> valueClass, Writable[] values) {
    this(valueClass);
    this.values = values;
  }

  /** Holds each string as a {@link Text}. */
  public ArrayWritable(String[] strings) {
    this(Text.class, Arrays.stream(strings).map(Text::new).toArray(Writable[]::new));
  }

  /** Returns the class of the values. */
  public Class<? extends Writable> getValueClass() {
    return elements.type();
  }

  /** Adopts {@code values} without copying. */
  public void set(Writable[] values) {
    this.values = values;
  }

  /** Returns the array itself, or null if none has been set or read. */
  public Writable @Nullable [] get() {
    return values;
  }

  /** Returns the {@code toString} of each value. */
  public String[] toStrings() {
    return Arrays.stream(held()).map(Object::toString).toArray(String[]::new);
  }

  /** Returns a shallow copy with the held array's type, which is {@code Writable[]} after a read. */
  public Object toArray() {
    return held().clone();
  }

  private Writable[] held() {
    return requireNonNull(values, "No array has been set or read");
  }

  /** Fails without writing if a value is null or would read back as something else. */
  @Override
  public void write(DataOutput out) throws IOException {
    Writable[] checked = elements.check(values);
    CodecContext context = CodecContext.enter(null);
    try {
      Buffers.writeInt(out, checked.length);
      Elements.write(out, checked);
    } finally {
      context.exit();
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    CodecContext context = CodecContext.enter(null);
    try {
      values = elements.read(in, Buffers.direct(in).readInt(), context);
    } finally {
      context.exit();
    }
  }

  @Override
  public String toString() {
    return "ArrayWritable [valueClass=" + getValueClass() + ", values=" + Arrays.toString(values)
        + "]";
  }
}
