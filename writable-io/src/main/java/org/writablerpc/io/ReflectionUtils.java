package org.writablerpc.io;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.Instantiator;

/** Builds, configures and copies objects whose class is known only at run time. */
public final class ReflectionUtils {
  private ReflectionUtils() {}

  /**
   * Calls the no-argument constructor of {@code type}, whatever its visibility, then {@link
   * #setConf}.
   *
   * @throws RuntimeException with the cause, if there is no such constructor or it fails
   */
  public static <T> T newInstance(Class<T> type, @Nullable Configuration conf) {
    T instance = type.cast(Instantiator.of(type).construct());
    setConf(instance, conf);
    return instance;
  }

  /** Gives {@code conf} to {@code target}, if that is {@link Configurable} and conf is not null. */
  public static void setConf(@Nullable Object target, @Nullable Configuration conf) {
    if (conf != null && target instanceof Configurable configurable) {
      configurable.setConf(conf);
    }
  }

  /** Configures {@code dst}, makes it a deep copy of {@code src}, and returns it. */
  public static <T extends Writable> T copy(@Nullable Configuration conf, T src, T dst)
      throws IOException {
    setConf(dst, conf);
    cloneWritableInto(dst, src);
    return dst;
  }

  /** Makes {@code dst} a deep copy of {@code src}, by writing one and reading the other. */
  public static void cloneWritableInto(Writable dst, Writable src) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    src.write(out);
    DataInputBuffer in = new DataInputBuffer();
    in.reset(out.getData(), out.getLength());
    dst.readFields(in);
  }
}
