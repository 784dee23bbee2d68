package org.writablerpc.io;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.body.BodyCodec;
import org.writablerpc.io.internal.body.Codecs;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.CodecLimits;
import org.writablerpc.io.internal.classic.ClassicReader;
import org.writablerpc.io.internal.classic.ClassicWriter;

/**
 * A value together with the name of its class. There are two encodings:
 *
 * <ul>
 *   <li><b>Classic</b> is Hadoop's, byte for byte, and carries primitives, strings, enums, arrays
 *       and Writables. {@link #write}, {@link #writeObject} and their readers use it.
 *   <li><b>Compact</b> is the body of a call, and also carries records, collections and value
 *       types. {@link #writeCompact} and {@link #readCompact} use it.
 * </ul>
 *
 * <p>Reading runs none of a named class's code until its kind, the {@linkplain
 * Configuration#setClassFilter filter} and, in a call, the allow-list have been checked. An instance
 * is not thread-safe.
 */
public class ObjectWritable implements Writable, Configurable {
  private @Nullable Class<?> declaredClass;
  private @Nullable Object instance;
  private @Nullable Configuration conf;

  /** Creates an empty holder to read into. */
  public ObjectWritable() {}

  /** Holds {@code instance}, declared as its own class. */
  public ObjectWritable(@Nullable Object instance) {
    this(classOf(instance), instance);
  }

  /** Holds {@code instance}, declared as {@code declaredClass}. */
  public ObjectWritable(Class<?> declaredClass, @Nullable Object instance) {
    this.declaredClass = declaredClass;
    this.instance = instance;
  }

  /** Returns the value, which is boxed if it is a primitive. */
  public @Nullable Object get() {
    return instance;
  }

  /** Returns the declared class, or null before anything was set or read. */
  @SuppressWarnings("rawtypes") // As in Hadoop, so that assignments in existing code compile.
  public @Nullable Class getDeclaredClass() {
    return declaredClass;
  }

  /** Holds {@code instance}, declared as its own class; null is declared as {@link Writable}. */
  public void set(@Nullable Object instance) {
    this.declaredClass = classOf(instance);
    this.instance = instance;
  }

  private static Class<?> classOf(@Nullable Object instance) {
    return instance == null ? Writable.class : ClassicWriter.declarable(instance.getClass());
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
  public void write(DataOutput out) throws IOException {
    writeObject(out, instance, requireNonNullElse(declaredClass, Writable.class), conf);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    readObject(in, this, conf);
  }

  @Override
  public String toString() {
    return "OW[class=" + declaredClass + ",value=" + instance + "]";
  }

  /** Writes a value in the classic encoding, in which every element of an array names its class. */
  public static void writeObject(
      DataOutput out,
      @Nullable Object instance,
      Class<?> declaredClass,
      @Nullable Configuration conf)
      throws IOException {
    writeObject(out, instance, declaredClass, conf, false);
  }

  /**
   * Writes a value in the classic encoding. A box is written as its primitive.
   *
   * @param allowCompactArrays whether an array of primitives names its component only once
   * @throws IOException also for a declared class that the encoding cannot carry, and for a string
   *     of over 65,535 bytes
   */
  public static void writeObject(
      DataOutput out,
      @Nullable Object instance,
      Class<?> declaredClass,
      @Nullable Configuration conf,
      boolean allowCompactArrays)
      throws IOException {
    try {
      new ClassicWriter(Buffers.direct(out), out, conf, allowCompactArrays)
          .write(instance, declaredClass);
    } finally {
      Buffers.settle(out);
    }
  }

  /** Reads a value in the classic encoding. */
  public static @Nullable Object readObject(DataInput in, @Nullable Configuration conf)
      throws IOException {
    return readObject(in, null, conf);
  }

  /** Reads a value in the classic encoding, and stores it in {@code target} if there is one. */
  public static @Nullable Object readObject(
      DataInput in, @Nullable ObjectWritable target, @Nullable Configuration conf)
      throws IOException {
    ClassicReader reader = new ClassicReader(Buffers.direct(in), in, conf);
    Object value = reader.read();
    if (target != null) {
      target.declaredClass = reader.declared();
      target.instance = value;
    }
    return value;
  }

  /**
   * Loads the class that travels under {@code name}, without initializing it.
   *
   * @throws UncheckedIOException if it is unknown, or refused by the filter or a call's allow-list
   */
  public static Class<?> loadClass(@Nullable Configuration conf, String name) {
    try {
      return CodecContext.current().loadClass(name, Object.class, conf);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /**
   * Returns the compact body of some values, as a call would send them.
   *
   * @param declared a type for each value, such as a method's generic parameter types
   * @throws IllegalArgumentException if a declared type cannot be sent
   */
  public static byte[] writeCompact(
      @Nullable Object[] values, List<? extends Type> declared, @Nullable Configuration conf)
      throws IOException {
    ByteSink body = new ByteSink(256);
    bodyCodec(declared, conf).write(body, values);
    return body.toByteArray();
  }

  /**
   * Reads a compact body, such as the arguments of a captured call, under the allow-list of a
   * protocol with just these types. Declare a value as {@code Object} to read it by its own name.
   *
   * @param declared a type for each value, such as a method's generic parameter types
   * @throws IllegalArgumentException if a declared type cannot be sent
   */
  public static @Nullable Object[] readCompact(
      byte[] body, List<? extends Type> declared, @Nullable Configuration conf) throws IOException {
    // Inside a readFields, what this builds counts towards the call.
    return bodyCodec(declared, conf).read(body, 0, body.length, CodecContext.current()::charge);
  }

  private static BodyCodec bodyCodec(List<? extends Type> declared, @Nullable Configuration given) {
    Configuration conf = given != null ? given : new Configuration();
    int maxDepth = CodecLimits.maxDepth(conf);
    return new Codecs(conf, conf.getClassLoader(), maxDepth).body(List.copyOf(declared));
  }

  /**
   * What null travels as: a Writable whose bytes name the declared class. Readers return null in its
   * place.
   */
  public static final class NullInstance implements Writable, Configurable {
    private Class<?> declaredClass;
    private @Nullable Configuration conf;

    /** Creates an instance to read into. */
    public NullInstance() {
      this(void.class);
    }

    /** Stands for a null of {@code declaredClass}. */
    public NullInstance(Class<?> declaredClass) {
      this.declaredClass = requireNonNull(declaredClass, "declaredClass");
    }

    /** Returns the class as which the null was declared. */
    public Class<?> getDeclaredClass() {
      return declaredClass;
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
    public void write(DataOutput out) throws IOException {
      ClassicWriter.writeName(out, declaredClass);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      declaredClass = ClassicReader.readName(Buffers.direct(in), conf);
    }
  }
}
