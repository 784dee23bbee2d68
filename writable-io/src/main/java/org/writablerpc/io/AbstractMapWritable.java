package org.writablerpc.io;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.Payloads;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.Instantiator;

/**
 * The base of maps whose keys and values may be of any Writable class. It gives each class a one-byte
 * id, and its {@code write} and {@code readFields} handle the table of those ids. A map can hold 127
 * classes besides the common built-in ones. Not thread-safe.
 */
public abstract class AbstractMapWritable implements Writable, Configurable {
  /** A guess at the heap that an entry, its key and its value take. */
  private static final int ENTRY_BYTES = 4 * Elements.OBJECT_BYTES;

  private ClassTable table = ClassTable.EMPTY;
  private @Nullable Configuration conf;

  /** Whether a view was handed out, through which a class can get in without being given an id. */
  private boolean viewed;

  /** Starts with an empty table. */
  protected AbstractMapWritable() {}

  /**
   * Gives {@code type} an id, unless it has one.
   *
   * @throws IndexOutOfBoundsException if the table is full
   */
  protected void addToMap(Class<?> type) {
    table = table.with(type);
  }

  /** Returns the class that has {@code id}, or null. */
  protected @Nullable Class<?> getClass(byte id) {
    Instantiator instantiator = table.instantiatorOf(id);
    return instantiator == null ? null : instantiator.type();
  }

  /** Returns the id of {@code type}, or -1. */
  protected byte getId(Class<?> type) {
    return table.idOf(type);
  }

  /**
   * Makes this map a deep copy of {@code other}. If it has no configuration, it takes the other's.
   *
   * @throws IllegalArgumentException if {@code other} is null, or cannot be written and read
   */
  protected void copy(@Nullable Writable other) {
    if (other == null) {
      throw new IllegalArgumentException("The map to copy is null");
    }
    if (conf == null && other instanceof Configurable configured) {
      conf = configured.getConf();
    }
    try {
      ReflectionUtils.cloneWritableInto(this, other);
    } catch (IOException e) {
      throw new IllegalArgumentException("The map cannot be copied: " + e.getMessage(), e);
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

  /** Writes the table of classes. */
  @Override
  public void write(DataOutput out) throws IOException {
    table.write(out);
  }

  /** Replaces the table of classes. */
  @Override
  public void readFields(DataInput in) throws IOException {
    table = ClassTable.read(in, conf);
  }

  /** Puts an entry and gives its classes ids, or fails and does neither. */
  final <K extends Writable> @Nullable Writable store(
      Map<K, Writable> entries, K key, Writable value) {
    ClassTable complete = table
        .with(requireNonNull(key, "key").getClass())
        .with(requireNonNull(value, "value").getClass());
    Writable previous = entries.put(key, value);
    table = complete;
    return previous;
  }

  /** Notes that the caller is about to hand out a view that can store keys or values. */
  final <V> V expose(V view) {
    viewed = true;
    return view;
  }

  final void writeMap(DataOutput out, Map<? extends Writable, Writable> entries)
      throws IOException {
    CodecContext context = CodecContext.enter(conf);
    try {
      if (viewed) {
        completeTable(entries);
      }
      table.write(out);
      Buffers.writeInt(out, entries.size());
      Tagger keys = new Tagger(table);
      Tagger values = new Tagger(table);
      for (Map.Entry<? extends Writable, Writable> entry : entries.entrySet()) {
        Writable key = entry.getKey();
        Buffers.writeByte(out, keys.idOf(key));
        key.write(out);
        Writable value = entry.getValue();
        Buffers.writeByte(out, values.idOf(value));
        value.write(out);
      }
    } finally {
      context.exit();
    }
  }

  private void completeTable(Map<? extends Writable, Writable> entries) throws IOException {
    ClassTable complete = table;
    try {
      for (Map.Entry<? extends Writable, Writable> entry : entries.entrySet()) {
        if (entry.getValue() == null) {
          throw new IOException("Cannot write a map in which a view has stored a null value");
        }
        complete =
            complete.with(entry.getKey().getClass()).with(entry.getValue().getClass());
      }
    } catch (IndexOutOfBoundsException full) {
      throw new IOException(full.getMessage(), full);
    }
    table = complete;
  }

  /** Reads the table, then passes each entry to a map that the caller has cleared. */
  final void readMap(DataInput in, EntryReceiver receiver) throws IOException {
    CodecContext context = CodecContext.enter(conf);
    try {
      table = ClassTable.read(in, conf);
      DataInput direct = Buffers.direct(in);
      int count = Payloads.checkLength(direct.readInt(), "A map");
      Configuration given = conf != null ? conf : context.conf();
      for (int i = 0; i < count; i++) {
        context.charge(ENTRY_BYTES);
        Writable key = build(Buffers.direct(in).readByte(), given);
        key.readFields(in);
        Writable value = build(Buffers.direct(in).readByte(), given);
        value.readFields(in);
        receiver.put(key, value);
      }
    } finally {
      context.exit();
    }
  }

  private Writable build(byte id, @Nullable Configuration given) throws IOException {
    Instantiator instantiator = table.instantiatorOf(id);
    if (instantiator == null) {
      throw new IOException("A map entry has the class id " + id + ", which is not in its table");
    }
    return instantiator.newForReading(given);
  }

  /** Takes the entries of a map as they are read. */
  interface EntryReceiver {
    void put(Writable key, Writable value) throws IOException;
  }

  /** Finds ids, and remembers the last, because neighbouring entries tend to share their classes. */
  private static final class Tagger {
    private final ClassTable table;
    private @Nullable Class<?> lastType;
    private byte lastId;

    Tagger(ClassTable table) {
      this.table = table;
    }

    byte idOf(Writable value) throws IOException {
      Class<?> type = value.getClass();
      if (type != lastType) {
        Instantiator.checkReadable(type);
        lastId = table.idOf(type);
        lastType = type;
      }
      return lastId;
    }
  }
}
