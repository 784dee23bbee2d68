package org.writablerpc.hadoop;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.StackWalker.StackFrame;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableFactories;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.codec.ByteSource;
import org.writablerpc.io.codec.CodecExtension;
import org.writablerpc.io.codec.Maker;
import org.writablerpc.io.codec.ReadScope;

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

  /** A class registers its factory when it is initialized. */
  private static final ClassValue<Class<? extends Writable>> INITIALIZED = new ClassValue<>() {
    @Override
    protected Class<? extends Writable> computeValue(Class<?> type) {
      Maker.initialize(type);
      return type.asSubclass(Writable.class);
    }
  };

  final ClassNameCheck names = new ClassNameCheck();

  private final ClassLoader loader;
  private final Configuration conf;

  GuardedReader(org.writablerpc.io.Configuration ours) {
    loader = new GuardedLoader(ours.getClassLoader());
    conf = ours instanceof HadoopConfiguration given
        ? new GuardedConf(given.hadoops)
        : new GuardedConf();
    conf.setClassLoader(ours.getClassLoader());
  }

  @Override
  public Object newInstance(Class<?> type) {
    return WritableFactories.newInstance(INITIALIZED.get(type), conf);
  }

  @Override
  public void readFields(Object value, DataInput in) throws IOException {
    Writable writable = (Writable) value;
    ClassLoader outer = enter();
    try {
      if (in instanceof ByteSource source) {
        new GuardedInput(source, this).readInto(writable);
      } else {
        // This is a stream that the application made, or one that is guarded already.
        writable.readFields(in instanceof InputStream stream ? new DataInputStream(stream) : in);
      }
    } finally {
      Thread.currentThread().setContextClassLoader(outer);
    }
  }

  /** Makes our loader this thread's context loader, and returns the one to put back. */
  ClassLoader enter() {
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    return outer;
  }

  /**
   * The class of that name, if a call is being read and may bring it; null to leave the name to the
   * ordinary loader. A refusal is unchecked, since Hadoop would drop the message of a {@code
   * ClassNotFoundException} and remember the name for ever.
   */
  private static @Nullable Class<?> admit(String name) {
    if (ReadScope.current().allowList() == null) {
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
      if (admitted == null) {
        return getParent().loadClass(name);
      }
      GuardedInput.mapLoaded(admitted);
      return admitted;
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
