package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.Payloads;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.Instantiator;

/**
 * The one-byte ids of the classes in a map. Common classes have fixed negative ids; the others are
 * numbered from 1 and listed before the entries. Immutable.
 */
final class ClassTable {
  static final byte NO_ID = -1;
  static final ClassTable EMPTY = new ClassTable(new Instantiator[0]);

  private static final int FIRST_FIXED_ID = -127;
  private static final Class<?>[] FIXED = {
    ArrayWritable.class,
    BooleanWritable.class,
    BytesWritable.class,
    FloatWritable.class,
    IntWritable.class,
    LongWritable.class,
    MapWritable.class,
    MD5Hash.class,
    NullWritable.class,
    ObjectWritable.class,
    SortedMapWritable.class,
    Text.class,
    TwoDArrayWritable.class,
    VIntWritable.class,
    VLongWritable.class
  };
  private static final Instantiator[] FIXED_INSTANTIATORS =
      Arrays.stream(FIXED).map(Instantiator::of).toArray(Instantiator[]::new);

  private final Instantiator[] listed;

  private ClassTable(Instantiator[] listed) {
    this.listed = listed;
  }

  /** Returns a table that has an id for {@code type}: this one, if it does already. */
  ClassTable with(Class<?> type) {
    if (idOf(type) != NO_ID) {
      return this;
    }
    if (listed.length == Byte.MAX_VALUE) {
      throw new IndexOutOfBoundsException("A map can hold 127 classes besides the common ones, and "
          + type.getName() + " would be one more");
    }
    Instantiator[] longer = Arrays.copyOf(listed, listed.length + 1);
    longer[listed.length] = Instantiator.of(type);
    return new ClassTable(longer);
  }

  byte idOf(Class<?> type) {
    for (int i = 0; i < FIXED.length; i++) {
      if (FIXED[i] == type) {
        return (byte) (FIRST_FIXED_ID + i);
      }
    }
    for (int i = 0; i < listed.length; i++) {
      if (listed[i].type() == type) {
        return (byte) (i + 1);
      }
    }
    return NO_ID;
  }

  @Nullable
  Instantiator instantiatorOf(byte id) {
    if (id > 0) {
      return id <= listed.length ? listed[id - 1] : null;
    }
    int index = id - FIRST_FIXED_ID;
    return index >= 0 && index < FIXED.length ? FIXED_INSTANTIATORS[index] : null;
  }

  void write(DataOutput out) throws IOException {
    DataOutput direct = Buffers.direct(out);
    direct.writeByte(listed.length);
    for (int i = 0; i < listed.length; i++) {
      direct.writeByte(i + 1);
      direct.writeUTF(ClassNames.wireName(listed[i].type()));
    }
    Buffers.settle(out);
  }

  static ClassTable read(DataInput in, @Nullable Configuration conf) throws IOException {
    DataInput direct = Buffers.direct(in);
    int count = Payloads.checkLength(direct.readByte(), "A map's class table");
    if (count == 0) {
      return EMPTY;
    }
    CodecContext context = CodecContext.current();
    Instantiator[] listed = new Instantiator[count];
    for (int i = 0; i < count; i++) {
      byte id = direct.readByte();
      if (id < 1 || id > count || listed[id - 1] != null) {
        throw new IOException(
            "A map's table of " + count + " classes has a wrong or repeated id: " + id);
      }
      listed[id - 1] = Instantiator.of(context.loadClass(direct.readUTF(), Writable.class, conf));
    }
    return new ClassTable(listed);
  }
}
