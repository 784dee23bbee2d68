package org.writablerpc.io.internal.declared;

import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.internal.classes.Adapter;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.classes.TypeRules;
import org.writablerpc.io.internal.compact.Tags;
import org.writablerpc.io.internal.types.Types;

/** The adapters of a configuration, in front of the built-in ones. Thread-safe. */
public final class Adapters {
  private final Configuration conf;

  public Adapters(Configuration conf) {
    this.conf = conf;
  }

  /** Returns the adapter of exactly {@code type}, or null. */
  public @Nullable Adapter<?, ?> of(Class<?> type) {
    Adapter<?, ?> configured = configured(type);
    return configured != null ? configured : BuiltInAdapters.of(type);
  }

  /** Whether the application adapts {@code type} itself. */
  public boolean isConfigured(Class<?> type) {
    return configured(type) != null;
  }

  /** Returns the concrete type as which an adapted type travels. */
  public Type wireType(Type adapted) {
    Adapter<?, ?> adapter = Objects.requireNonNull(of(Types.erase(adapted)));
    return Types.withArgumentsOf(adapter.wireType(), adapted);
  }

  private @Nullable Adapter<?, ?> configured(Class<?> type) {
    for (Adapter<?, ?> adapter : TypeRules.of(conf).adapters()) {
      if (adapter.type() == type) {
        return adapter;
      }
    }
    return null;
  }

  /** Returns the nearest adapted type that covers {@code actual} and fits {@code declared}. */
  public @Nullable Class<?> covering(Class<?> actual, Class<?> declared) {
    for (Class<?> type = actual; type != null; type = type.getSuperclass()) {
      Adapter<?, ?> adapter = of(type);
      if (adapter != null && adapter.covers(actual) && declared.isAssignableFrom(type)) {
        return type;
      }
    }
    for (Adapter<?, ?> adapter : TypeRules.of(conf).adapters()) {
      if (adapter.covers(actual) && declared.isAssignableFrom(adapter.type())) {
        return adapter.type();
      }
    }
    return null;
  }

  /** Whether an adapted or allowed class can stand where {@code supertype} is declared. */
  boolean knowsSubtypeOf(Class<?> supertype) {
    for (Class<?> allowed : TypeRules.of(conf).classes().values()) {
      if (supertype.isAssignableFrom(allowed)) {
        return true;
      }
    }
    for (String name : ClassNames.isJdk(supertype) ? Tags.VALUE_TYPES : List.<String>of()) {
      if (supertype.isAssignableFrom(Class.forName(Object.class.getModule(), name))) {
        return true;
      }
    }
    return false;
  }
}
