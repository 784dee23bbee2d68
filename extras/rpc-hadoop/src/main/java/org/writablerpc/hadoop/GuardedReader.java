package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Constructor;
import java.util.Optional;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableFactories;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.CodecExtension;
import org.writablerpc.io.internal.classes.Instantiator;

/**
 * Builds and reads Hadoop's Writables for one protocol. Thread-safe.
 *
 * <p>Hadoop's containers load the classes that their bytes name: its maps through the thread's
 * context loader, the others through their configuration. Both are ours during a read, and put each
 * name that a Writable asks for to the call's allow-list. What others ask for meanwhile, such as a
 * logger or a static initializer, comes from no peer and passes. A container that was not given our
 * configuration is kept to the list by the stream, a {@link GuardedInput}.
 */
final class GuardedReader implements CodecExtension.Reader {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  /**
   * Hadoop's own cache of constructors would keep the application's loader for ever. These values
   * hold nothing of ours, so a class that outlives this library does not keep that either.
   */
  private static final ClassValue<Optional<Constructor<?>>> CONSTRUCTORS = new ClassValue<>() {
    @Override
    protected Optional<Constructor<?>> computeValue(Class<?> type) {
      // A class registers its factory when it is initialized.
      Instantiator.initialize(type);
      try {
        Constructor<?> constructor = type.getDeclaredConstructor();
        return constructor.trySetAccessible() ? Optional.of(constructor) : Optional.empty();
      } catch (NoSuchMethodException e) {
        return Optional.empty();
      }
    }
  };

  final ClassNameCheck names = new ClassNameCheck(true);

  private final ClassNameCheck namesInOurWritables = new ClassNameCheck(false);
  private final org.writablerpc.io.Configuration ours;
  private final ClassLoader loader;

  /** This is made when it is first needed, since many protocols carry nothing of Hadoop's. */
  private volatile @Nullable Configuration conf;

  GuardedReader(org.writablerpc.io.Configuration ours) {
    this.ours = ours;
    loader = new GuardedLoader(ours.getClassLoader());
  }

  private Configuration conf() {
    Configuration known = conf;
    return known != null ? known : makeConf();
  }

  private synchronized Configuration makeConf() {
    Configuration made = conf;
    if (made == null) {
      made = ours instanceof HadoopConfiguration given
          ? new GuardedConf(given.hadoops)
          : new GuardedConf();
      made.setClassLoader(ours.getClassLoader());
      conf = made;
    }
    return made;
  }

  @Override
  public Object newInstance(Class<?> type) {
    Optional<Constructor<?>> constructor = CONSTRUCTORS.get(type);
    if (constructor.isEmpty() || WritableFactories.getFactory(type) != null) {
      return WritableFactories.newInstance(type.asSubclass(Writable.class), conf());
    }
    try {
      Object value = constructor.get().newInstance();
      if (value instanceof Configurable configurable) {
        configurable.setConf(conf());
      }
      return value;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e.getCause() != null ? e.getCause() : e);
    }
  }

  @Override
  public void readFields(Object value, DataInput in) throws IOException {
    Writable writable = (Writable) value;
    if (in instanceof ByteSource source) {
      new GuardedInput(source, this).readInto(writable);
    } else {
      // This is a stream that the application made, or one that is guarded already.
      writable.readFields(in instanceof InputStream stream ? new DataInputStream(stream) : in);
    }
  }

  @Override
  public ClassLoader contextLoader() {
    return loader;
  }

  /** Refuses a CompressedWritable, because no hook runs after our Writable that could inflate it. */
  @Override
  public void checkLengthPrefixed(ByteSource in, byte[] target, int length) throws IOException {
    if (CompressedValues.isReadNext(in, target, length)) {
      throw new IOException("Hadoop's CompressedWritable cannot be checked inside one of our"
          + " Writables; extend org.writablerpc.io.CompressedWritable instead");
    }
    CompressedValues.countGzip(in, target, length);
    namesInOurWritables.check(in, target, length);
  }

  /**
   * The class of that name, if a call is being read and may bring it; null to leave the name to the
   * ordinary loader. A refusal is unchecked, since Hadoop would drop the message of a {@code
   * ClassNotFoundException} and remember the name for ever.
   */
  private static @Nullable Class<?> admit(String name) {
    if (CodecContext.current().allowList() == null) {
      return null;
    }
    try {
      return ClassNameCheck.admit(name);
    } catch (IOException refusal) {
      if (isAskedByWritable()) {
        throw new UncheckedIOException(refusal.getMessage(), refusal);
      }
      return null;
    }
  }

  private static boolean isAskedByWritable() {
    return STACK.walk(frames -> frames
        .dropWhile(GuardedReader::onlyPassesOn)
        .limit(1)
        .anyMatch(asker -> Writable.class.isAssignableFrom(asker.getDeclaringClass())
            && asker.getDeclaringClass() != Configuration.class
            && !asker.getMethodName().equals("<clinit>")));
  }

  private static boolean onlyPassesOn(StackFrame frame) {
    Class<?> type = frame.getDeclaringClass();
    return type.getNestHost() == GuardedReader.class
        || type == Class.class
        || type == ClassLoader.class
        || (type == Configuration.class && frame.getMethodName().startsWith("getClassByName"));
  }

  private static final class GuardedLoader extends ClassLoader {
    static {
      registerAsParallelCapable();
    }

    GuardedLoader(ClassLoader parent) {
      super(parent);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      Class<?> admitted = admit(name);
      return admitted != null ? admitted : getParent().loadClass(name);
    }
  }

  private static final class GuardedConf extends Configuration {
    GuardedConf() {}

    GuardedConf(Configuration other) {
      super(other);
    }

    @Override
    public Class<?> getClassByName(String name) throws ClassNotFoundException {
      Class<?> admitted = admit(name);
      return admitted != null ? admitted : super.getClassByName(name);
    }
  }
}
