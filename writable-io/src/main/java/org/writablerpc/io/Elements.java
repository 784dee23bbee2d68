package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.bytes.Payloads;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.Instantiator;

/** Runs of one class's values, with no type on the wire, as the array containers hold them. */
final class Elements {
  /** A guess at the heap that a small object and a reference to it take. */
  static final int OBJECT_BYTES = 32;

  /** The slots that a declared count gets before any element arrives, so a false count costs little. */
  private static final int FIRST_STEP = 1024;

  private static final ClassValue<Elements> BY_CLASS = new ClassValue<>() {
    @Override
    protected Elements computeValue(Class<?> type) {
      return new Elements(type.asSubclass(Writable.class));
    }
  };

  private final Class<? extends Writable> type;
  private final Instantiator instantiator;

  /** The class that declares this one's {@code write}; found on first use. */
  private volatile @Nullable Class<?> writer;

  private volatile boolean knownToTakeBytes;

  private Elements(Class<? extends Writable> type) {
    this.type = type;
    this.instantiator = Instantiator.of(type);
  }

  static Elements of(@Nullable Class<?> type) {
    if (type == null || !Writable.class.isAssignableFrom(type)) {
      throw new IllegalArgumentException("The value class must be a Writable, not " + type);
    }
    return BY_CLASS.get(type);
  }

  Class<? extends Writable> type() {
    return type;
  }

  /** Returns {@code values}, unless one of them would not read back as what it is. */
  Writable[] check(Writable @Nullable [] values) throws IOException {
    if (values == null) {
      throw new IOException("Cannot write a null array of " + type.getName());
    }
    for (int i = 0; i < values.length; i++) {
      Writable value = values[i];
      if (value == null || (value.getClass() != type && !canStandIn(value))) {
        throw new IOException("Element " + i + " is "
            + (value == null ? "null" : "a " + value.getClass().getName())
            + ", but would be read as a " + type.getName()
            + "; use a GenericWritable for mixed types");
      }
    }
    return values;
  }

  /** A subclass may, if it writes the same fields or the reader will not build the class itself. */
  private boolean canStandIn(Writable value) {
    return type.isInstance(value)
        && (Modifier.isAbstract(type.getModifiers())
            || instantiator.factory() != null
            || of(value.getClass()).writer() == writer());
  }

  private Class<?> writer() {
    Class<?> found = writer;
    if (found == null) {
      try {
        found = type.getMethod("write", DataOutput.class).getDeclaringClass();
      } catch (NoSuchMethodException e) {
        throw new LinkageError(type.getName() + " has no write method", e);
      }
      writer = found;
    }
    return found;
  }

  static void write(DataOutput out, Writable[] values) throws IOException {
    for (Writable value : values) {
      value.write(out);
    }
  }

  /** Reads a declared count of values, taking memory only for those that arrive. */
  Writable[] read(DataInput in, int count, CodecContext context) throws IOException {
    Writable[] values = new Writable[Math.min(Payloads.checkLength(count, "An array"), FIRST_STEP)];
    if (count == 0) {
      return values;
    }
    Configuration conf = context.conf();
    ByteSource source = Buffers.direct(in) instanceof ByteSource direct ? direct : null;
    int start = source != null ? source.position() : 0;
    values[0] = readOne(in, conf, context);
    // New instances all start alike, so if the first takes no bytes, the input bounds none of them.
    if (source != null ? source.position() == start : writesNothing(values[0])) {
      context.countEmptyElements(count);
    }
    for (int i = 1; i < count; i++) {
      if (i == values.length) {
        values = Arrays.copyOf(values, Payloads.nextStep(i, count, FIRST_STEP));
      }
      values[i] = readOne(in, conf, context);
    }
    return values;
  }

  private Writable readOne(DataInput in, @Nullable Configuration conf, CodecContext context)
      throws IOException {
    context.charge(OBJECT_BYTES);
    Writable value = instantiator.newForReading(conf);
    value.readFields(in);
    return value;
  }

  /** A stream does not tell its position, but a value writes as many bytes as it read. */
  private boolean writesNothing(Writable value) {
    if (!knownToTakeBytes) {
      DataOutputStream counter = new DataOutputStream(OutputStream.nullOutputStream());
      try {
        value.write(counter);
        knownToTakeBytes = counter.size() > 0;
      } catch (IOException | RuntimeException readOnly) {
        knownToTakeBytes = true;
      }
    }
    return !knownToTakeBytes;
  }
}
