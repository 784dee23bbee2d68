package org.writablerpc.io.internal.classes;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.Configuration;

/**
 * What a {@link Configuration} says about classes. Immutable.
 *
 * @param classes the classes allowed or adapted one by one, by name
 * @param packages the allowed packages, each with a final dot
 * @param adapters the adapters, latest first
 * @param filter the caller's own test, if any
 */
public record TypeRules(
    Map<String, Class<?>> classes,
    List<String> packages,
    List<Adapter<?, ?>> adapters,
    @Nullable Predicate<Class<?>> filter) {

  /** The rules of a new configuration. */
  public static final TypeRules NONE = new TypeRules(Map.of(), List.of(), List.of(), null);

  private static final VarHandle FIELD = findField();

  private static VarHandle findField() {
    try {
      return MethodHandles.privateLookupIn(Configuration.class, MethodHandles.lookup())
          .findVarHandle(Configuration.class, "rules", TypeRules.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Configuration has no field for its rules", e);
    }
  }

  /** Returns the current rules of {@code conf}. */
  public static TypeRules of(@Nullable Configuration conf) {
    return conf == null ? NONE : (TypeRules) FIELD.getVolatile(conf);
  }

  /** Returns these rules with more classes allowed; an array stands for its element class. */
  public TypeRules withClasses(List<Class<?>> types) {
    Map<String, Class<?>> all = new HashMap<>(classes);
    for (Class<?> type : types) {
      Class<?> element = ClassNames.elementType(type);
      if (!ClassNames.isCounterpart(element)) { // It is built in, under a name that is taken.
        all.put(element.getName(), element);
      }
    }
    return new TypeRules(Map.copyOf(all), packages, adapters, filter);
  }

  /** Returns these rules with one more package allowed. */
  public TypeRules withPackage(String name) {
    if (!ClassNames.isWellFormed(name)) {
      throw new IllegalArgumentException(
          "\"%s\" is not a package name such as com.example.model".formatted(name));
    }
    List<String> all = new ArrayList<>(packages);
    all.add(name + ".");
    return new TypeRules(classes, List.copyOf(all), adapters, filter);
  }

  /** Returns these rules with one more adapter, whose type is allowed with it. */
  public TypeRules withAdapter(Adapter<?, ?> adapter) {
    List<Adapter<?, ?>> all = new ArrayList<>(adapters);
    all.add(0, adapter);
    return new TypeRules(classes, packages, List.copyOf(all), filter)
        .withClasses(List.of(adapter.type()));
  }

  /** Returns these rules with another filter. */
  public TypeRules withFilter(Predicate<Class<?>> newFilter) {
    return new TypeRules(classes, packages, adapters, newFilter);
  }

  /** Refuses a class that is not built in and that the filter does not pass. */
  public void checkFilter(Class<?> type) throws IOException {
    if (filter != null && !AllowList.isBuiltIn(type) && !filter.test(type)) {
      throw new IOException(type.getName() + " is refused by the Configuration's class filter");
    }
  }

  /** Whether {@code type} was allowed, by itself or with its package. */
  public boolean allows(Class<?> type) {
    if (classes.get(type.getName()) == type) {
      return true;
    }
    for (String prefix : packages) {
      if (type.getName().startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
