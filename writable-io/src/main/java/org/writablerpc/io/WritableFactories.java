package org.writablerpc.io;

import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.Instantiator;

/**
 * Builds the Writables that containers and calls read into. Thread-safe.
 *
 * <p>A class needs a factory only if its no-argument constructor is missing or out of reach. Its
 * static initializer is a good place to set one.
 */
public final class WritableFactories {
  private WritableFactories() {}

  /** Builds {@code type} through {@code factory} from now on, in the whole process. Null undoes it. */
  public static void setFactory(Class<?> type, @Nullable WritableFactory factory) {
    Instantiator.of(type).setFactory(factory);
  }

  /** Returns the factory that was set for {@code type}, or null. */
  public static @Nullable WritableFactory getFactory(Class<?> type) {
    return Instantiator.of(type).factory();
  }

  /** Builds an instance with no configuration. */
  public static Writable newInstance(Class<? extends Writable> type) {
    return newInstance(type, null);
  }

  /**
   * Builds an instance through its factory, else its no-argument constructor, and gives it {@code
   * conf} if it is {@link Configurable}.
   *
   * @throws RuntimeException with the cause, if it cannot be built
   */
  public static Writable newInstance(Class<? extends Writable> type, @Nullable Configuration conf) {
    return Instantiator.of(type).newWritable(conf);
  }
}
