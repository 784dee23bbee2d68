package org.writablerpc.io.codec;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds an exception of a given class that has a given message.
 *
 * <p>No convention says which constructor does that: many take other things and compose the
 * message. So each is tried, simplest first, and the result's message is checked.
 */
final class ExceptionBuilder {
  /** Gives a new exception its fields, on which its message may depend. */
  interface Filler {
    void fill(Throwable blank) throws IOException;
  }

  /** Holds only the JDK's objects, so that a JDK class does not keep this library loaded. */
  private static final ClassValue<List<Constructor<?>>> CONSTRUCTORS = new ClassValue<>() {
    @Override
    protected List<Constructor<?>> computeValue(Class<?> type) {
      return Modifier.isAbstract(type.getModifiers()) ? List.of() : constructorsOf(type);
    }
  };

  private ExceptionBuilder() {}

  /** Returns null if no way of building the class gives that message. */
  static @Nullable Throwable build(Class<?> type, @Nullable String message, Filler filler)
      throws IOException {
    for (Constructor<?> constructor : CONSTRUCTORS.get(type)) {
      Throwable exception = attempt(constructor, message, filler);
      if (exception != null) {
        return exception;
      }
    }
    return null;
  }

  private static List<Constructor<?>> constructorsOf(Class<?> type) {
    List<Constructor<?>> constructors = new ArrayList<>(List.of(type.getDeclaredConstructors()));
    constructors.removeIf(constructor -> !constructor.trySetAccessible());
    constructors.sort(Comparator.<Constructor<?>>comparingInt(Constructor::getParameterCount)
        .thenComparing(Constructor::toString));
    Constructor<?> bare = bareConstructor(type);
    if (bare != null) {
      constructors.add(bare);
    }
    return constructors;
  }

  private static @Nullable Throwable attempt(
      Constructor<?> constructor, @Nullable String message, Filler filler) throws IOException {
    try {
      Throwable exception = (Throwable) constructor.newInstance(arguments(constructor, message));
      filler.fill(exception);
      return Objects.equals(exception.getMessage(), message) ? exception.fillInStackTrace() : null;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unsuitable) {
      return null;
    }
  }

  /** The message where the only string goes, and a stand-in for all else. */
  private static @Nullable Object[] arguments(
      Constructor<?> constructor, @Nullable String message) {
    List<Class<?>> types = List.of(constructor.getParameterTypes());
    @Nullable Object[] arguments = new Object[types.size()];
    for (int i = 0; i < arguments.length; i++) {
      boolean onlyString = types.indexOf(String.class) == i && types.lastIndexOf(String.class) == i;
      arguments[i] = onlyString ? message : standIn(types.get(i), constructor, message);
    }
    return arguments;
  }

  /** Zero or null, except for a cause that callers count on. The real one does not travel. */
  private static @Nullable Object standIn(
      Class<?> type, Constructor<?> constructor, @Nullable String message) {
    return type == IOException.class
            && UncheckedIOException.class.isAssignableFrom(constructor.getDeclaringClass())
        ? new IOException(message)
        : Array.get(Array.newInstance(type, 1), 0);
  }

  /**
   * A constructor that runs only {@code Throwable(String)}, from the JDK's factory for libraries
   * that must build such objects. The factory is named by reflection, since javac warns of its
   * package and nothing can silence that.
   */
  private static @Nullable Constructor<?> bareConstructor(Class<?> type) {
    try {
      Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
      return (Constructor<?>) factory
          .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
          .invoke(
              factory.getMethod("getReflectionFactory").invoke(null),
              type,
              Throwable.class.getConstructor(String.class));
    } catch (ReflectiveOperationException unavailable) {
      if (unavailable.getCause() instanceof VirtualMachineError passing) {
        throw passing; // The answer is kept, so it must not depend on one thread's stack.
      }
      return null;
    }
  }
}
