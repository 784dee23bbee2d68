package org.writablerpc.io;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.SingleClassFactory;
import org.writablerpc.io.internal.classes.TypeRules;

/**
 * String settings, a class loader, and the rules for which classes may be read and how.
 *
 * <p>Thread-safe. Call {@link #adapt} before handing the configuration to a server or a client. A
 * limit that is not set here is taken from the system property of the same name, else its default.
 */
public class Configuration {
  /** The key for how deeply values may nest outside a call; 256 by default. */
  public static final String MAX_DEPTH = "writable.max.depth";

  /** The key for how many bytes one read or call may inflate in all; 64 MiB by default. */
  public static final String MAX_INFLATED_BYTES = "writable.max.inflated.bytes";

  /** The key for how many elements of no bytes one read or call may hold; 1,048,576 by default. */
  public static final String MAX_EMPTY_ELEMENTS = "writable.max.empty.elements";

  private final Map<String, String> settings = new ConcurrentHashMap<>();
  private volatile ClassLoader classLoader;

  // TypeRules.of reads this field by name, which keeps it out of the public API.
  private volatile TypeRules rules;

  /** Creates an empty configuration with the calling thread's context class loader. */
  public Configuration() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    classLoader = context != null ? context : Configuration.class.getClassLoader();
    rules = TypeRules.NONE;
  }

  /** Creates an independent copy of {@code other}. */
  public Configuration(Configuration other) {
    settings.putAll(other.settings);
    classLoader = other.classLoader;
    rules = other.rules;
  }

  /** Sets {@code key} to {@code value}. */
  public void set(String key, String value) {
    settings.put(requireNonNull(key, "key"), requireNonNull(value, "value"));
  }

  /** Returns the value of {@code key}, or null if it is not set. */
  public @Nullable String get(String key) {
    return settings.get(key);
  }

  /** Returns the value of {@code key}, or {@code defaultValue} if it is not set. */
  public @Nullable String get(String key, @Nullable String defaultValue) {
    String value = get(key);
    return value != null ? value : defaultValue;
  }

  /** Sets {@code key} to an int. */
  public void setInt(String key, int value) {
    set(key, Integer.toString(value));
  }

  /**
   * Returns the value of {@code key} as an int, or {@code defaultValue} if it is not set.
   *
   * @throws NumberFormatException if the value is not a decimal int
   */
  public int getInt(String key, int defaultValue) {
    return (int) getNumber(key, defaultValue, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  /** Sets {@code key} to a long. */
  public void setLong(String key, long value) {
    set(key, Long.toString(value));
  }

  /**
   * Returns the value of {@code key} as a long, or {@code defaultValue} if it is not set.
   *
   * @throws NumberFormatException if the value is not a decimal long
   */
  public long getLong(String key, long defaultValue) {
    return getNumber(key, defaultValue, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private long getNumber(String key, long defaultValue, long min, long max) {
    String text = get(key);
    if (text == null) {
      return defaultValue;
    }
    try {
      long value = Long.parseLong(text.strip());
      if (value >= min && value <= max) {
        return value;
      }
    } catch (NumberFormatException notANumber) {
      // Reported below, with the key.
    }
    throw new NumberFormatException(
        "%s is \"%s\"; it must be a whole number from %d to %d".formatted(key, text, min, max));
  }

  /** Sets {@code key} to a boolean. */
  public void setBoolean(String key, boolean value) {
    set(key, Boolean.toString(value));
  }

  /**
   * Returns the value of {@code key} as a boolean, or {@code defaultValue} if it is not set.
   *
   * @throws IllegalArgumentException unless the value is {@code true} or {@code false}, in any case
   */
  public boolean getBoolean(String key, boolean defaultValue) {
    String text = get(key);
    if (text == null) {
      return defaultValue;
    }
    boolean value = text.strip().equalsIgnoreCase("true");
    if (!value && !text.strip().equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(
          "%s is \"%s\"; it must be true or false".formatted(key, text));
    }
    return value;
  }

  /** Returns the loader in which class names are looked up. */
  public ClassLoader getClassLoader() {
    return classLoader;
  }

  /** Sets the loader in which class names are looked up; null means the system class loader. */
  public void setClassLoader(@Nullable ClassLoader classLoader) {
    this.classLoader = requireNonNullElse(classLoader, ClassLoader.getSystemClassLoader());
  }

  /** Loads and initializes a class. Never pass it a name from input that you do not trust. */
  public Class<?> getClassByName(String name) throws ClassNotFoundException {
    return Class.forName(name, true, getClassLoader());
  }

  /**
   * Lets calls bring these classes where the declared type is {@code Object}, {@code Writable} or
   * another type that admits nothing by itself. Their subclasses are not admitted with them.
   *
   * @return this configuration
   */
  public synchronized Configuration allow(Class<?>... types) {
    rules = rules.withClasses(List.of(types));
    return this;
  }

  /**
   * Like {@link #allow}, for every class in the package {@code name} and its sub-packages.
   *
   * @return this configuration
   * @throws IllegalArgumentException if {@code name} is not a package name
   */
  public synchronized Configuration allowPackage(String name) {
    rules = rules.withPackage(name);
    return this;
  }

  /**
   * Sets a test that a class named by an {@link ObjectWritable} or a map must pass before any of
   * its code runs, unless it is built in. Use it to read stored data that you do not trust. In a
   * call it applies on top of the allow-list, except to the declared class itself.
   *
   * @return this configuration
   */
  public synchronized Configuration setClassFilter(Predicate<Class<?>> filter) {
    rules = rules.withFilter(requireNonNull(filter, "filter"));
    return this;
  }

  /**
   * Sends {@code type} as a value of {@code wireType}, and allows it. Both sides need the same
   * line:
   *
   * <pre>{@code
   * conf.adapt(Currency.class, String.class, Currency::getCurrencyCode, Currency::getInstance);
   * }</pre>
   *
   * <p>The functions never see null. An interface or abstract class covers its subtypes, and any
   * other class only itself. Where both types have the same number of type parameters, the wire
   * type gets the declared type's arguments.
   *
   * @return this configuration
   * @throws IllegalArgumentException if {@code type} is a primitive, a box, a string or an array
   */
  public synchronized <T, W> Configuration adapt(
      Class<T> type,
      Class<W> wireType,
      Function<? super T, ? extends W> to,
      Function<? super W, ? extends T> from) {
    AdapterFactory factory = new SingleClassFactory(ValueAdapter.of(type, wireType, to, from));
    rules = rules.withFactory(factory).withClasses(List.of(type));
    return this;
  }

  /**
   * Sends each type for which {@code factory} has an adapter as that adapter's wire type. Both sides
   * need the same factory.
   *
   * <p>Where several calls of {@code adapt} apply to a type the latest wins, and all of them come
   * before the built-in encodings. An adapted interface or abstract class covers its subtypes.
   *
   * <p>Unlike the form for one class, this allows nothing. A class of the family that no signature
   * reaches still needs {@link #allow} or {@link #allowPackage}.
   *
   * @return this configuration
   */
  public synchronized Configuration adapt(AdapterFactory factory) {
    rules = rules.withFactory(requireNonNull(factory, "factory"));
    return this;
  }
}
