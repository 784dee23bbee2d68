package org.writablerpc.io.internal.body;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.Writable;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.declared.EmptyValue;

/**
 * Builds an exception of a given class that has a given message.
 *
 * <p>No convention says what an exception's constructors take, and one that is given stand-ins
 * invents state. So only the constructor of the JDK's class at its base is run, and the fields are
 * set afterwards. A Writable is different: its {@code readFields} counts on its initializers.
 */
final class ExceptionBuilder {
  /** Gives a new exception its fields, on which its message may depend. */
  interface Filler {
    void fill(Throwable blank) throws IOException;
  }

  /** Shows where an overridden {@code getMessage} puts the detail. No real text has it. */
  private static final String MARK = "\ufdd0";

  /**
   * For each class, constructors that run only {@code Throwable(String)} and only that of its
   * {@linkplain JdkExceptions#baseOf base}. It holds only the JDK's objects, so that a JDK class
   * does not keep this library loaded.
   */
  private static final ClassValue<List<Constructor<?>>> INHERITED = new ClassValue<>() {
    @Override
    protected List<Constructor<?>> computeValue(Class<?> type) {
      return Stream.of(Throwable.class, JdkExceptions.baseOf(type))
          .distinct()
          .map(base -> inherited(type, JdkExceptions.constructorOf(base)))
          .flatMap(Optional::stream)
          .toList();
    }
  };

  private final Class<?> type;
  private final @Nullable String message;
  private final Filler filler;

  /** The first that could be built, though with another message. */
  private @Nullable Throwable closest;

  ExceptionBuilder(Class<?> type, @Nullable String message, Filler filler) {
    this.type = type;
    this.message = message;
    this.filler = filler;
  }

  /**
   * Returns one with the message if there is a way, else one with another, else null.
   *
   * @param detail what the sender's {@code Throwable.getMessage} would give, or else the message
   * @param state the values of the base's getters by name, or null if they did not all travel
   */
  @Nullable
  Throwable build(@Nullable String detail, @Nullable Map<String, @Nullable Object> state)
      throws IOException {
    if (Modifier.isAbstract(type.getModifiers())) {
      return null;
    }
    boolean writable = Writable.class.isAssignableFrom(type);
    Throwable exception = writable ? throughOwnConstructors() : null;
    if (exception == null) {
      exception = throughBase(detail, state);
    }
    if (exception == null
        && !writable
        && (ClassNames.isJdk(type) || INHERITED.get(type).isEmpty())) {
      exception = throughOwnConstructors();
    }
    return exception != null ? exception : closest;
  }

  private @Nullable Throwable throughBase(
      @Nullable String detail, @Nullable Map<String, @Nullable Object> state) throws IOException {
    List<Constructor<?>> constructors = INHERITED.get(type);
    if (constructors.isEmpty()) {
      return null;
    }
    Constructor<?> constructor = constructors.get(state == null ? 0 : constructors.size() - 1);
    List<String> parameters =
        JdkExceptions.parametersOf(state == null ? Throwable.class : JdkExceptions.baseOf(type));
    return withFittingDetail(detail, candidate -> {
      @Nullable Object[] arguments = new Object[parameters.size()];
      for (int i = 0; i < arguments.length; i++) {
        String name = parameters.get(i);
        arguments[i] =
            name.equals(JdkExceptions.DETAIL) ? candidate : state == null ? null : state.get(name);
      }
      return create(constructor, arguments);
    });
  }

  /** Tries the constructors, simplest first, with the message where the only string goes. */
  @Nullable
  Throwable throughOwnConstructors() throws IOException {
    List<Constructor<?>> constructors = new ArrayList<>(List.of(type.getDeclaredConstructors()));
    constructors.removeIf(constructor -> !constructor.trySetAccessible());
    constructors.sort(Comparator.<Constructor<?>>comparingInt(Constructor::getParameterCount)
        .thenComparing(Constructor::toString));
    for (Constructor<?> constructor : constructors) {
      List<Class<?>> types = List.of(constructor.getParameterTypes());
      Throwable exception = withFittingDetail(message, candidate -> {
        @Nullable Object[] arguments = new Object[types.size()];
        for (int i = 0; i < arguments.length; i++) {
          boolean onlyString =
              types.indexOf(String.class) == i && types.lastIndexOf(String.class) == i;
          arguments[i] = onlyString ? candidate : EmptyValue.zeroOf(types.get(i));
        }
        return create(constructor, arguments);
      });
      if (exception != null) {
        return exception;
      }
    }
    return null;
  }

  private interface Way {
    @Nullable
    Throwable with(@Nullable String detail) throws IOException;
  }

  /** Tries the likely detail, then the whole message, and then the part that the class adds to. */
  private @Nullable Throwable withFittingDetail(@Nullable String likely, Way way)
      throws IOException {
    Throwable exception = ifFitting(way.with(likely));
    if (exception == null && !Objects.equals(likely, message)) {
      exception = ifFitting(way.with(message));
    }
    Throwable marked = exception == null && message != null ? way.with(MARK) : null;
    String[] around =
        marked == null ? new String[0] : String.valueOf(marked.getMessage()).split(MARK, -1);
    if (message != null
        && around.length == 2
        && around[0].length() + around[1].length() <= message.length()) {
      return ifFitting(
          way.with(message.substring(around[0].length(), message.length() - around[1].length())));
    }
    return exception;
  }

  private @Nullable Throwable ifFitting(@Nullable Throwable exception) {
    closest = closest == null ? exception : closest;
    return exception != null && Objects.equals(exception.getMessage(), message) ? exception : null;
  }

  /** Returns null unless the result is usable, which one whose {@code getMessage} throws is not. */
  private @Nullable Throwable create(Constructor<?> constructor, @Nullable Object[] arguments)
      throws IOException {
    try {
      Throwable exception = (Throwable) constructor.newInstance(arguments);
      if (exception instanceof UncheckedIOException && exception.getCause() == null) {
        exception.initCause(new IOException(message)); // Callers count on it having one.
      }
      filler.fill(exception);
      var unused = exception.getMessage();
      return exception;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unsuitable) {
      return null;
    }
  }

  /**
   * Asks the JDK's factory for libraries that must build such objects. The factory is named by
   * reflection, since javac warns of its package and nothing can silence that.
   */
  private static Optional<Constructor<?>> inherited(Class<?> type, Constructor<?> ofSuperclass) {
    try {
      Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
      return Optional.of((Constructor<?>) factory
          .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
          .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, ofSuperclass));
    } catch (ReflectiveOperationException unavailable) {
      if (unavailable.getCause() instanceof VirtualMachineError passing) {
        throw passing; // The answer is kept, so it must not depend on one thread's stack.
      }
      return Optional.empty();
    }
  }
}
