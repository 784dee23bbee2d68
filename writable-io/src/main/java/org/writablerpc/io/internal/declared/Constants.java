package org.writablerpc.io.internal.declared;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.types.Types;

/**
 * The instances that a class keeps in static fields, where it lets nobody else make one. Code
 * compares them with {@code ==}, so a value that stands for one must arrive as that very object.
 * Thread-safe.
 */
public final class Constants {
  private final Class<?> type;
  private final List<Field> holders;
  private final List<Field> members;
  private final boolean isSingleton;

  /** By the values of their members. Null until a value is read, since it initializes the class. */
  private volatile @Nullable Map<List<@Nullable Object>, List<Object>> byState;

  private Constants(Class<?> type, List<Field> holders, List<Field> members, boolean isSingleton) {
    this.type = type;
    this.holders = holders;
    this.members = members;
    this.isSingleton = isSingleton;
  }

  /** Returns null for a class that has none, or whose instances are not safe to share. */
  public static @Nullable Constants of(Class<?> type, List<Field> members) {
    Field singleton = singletonField(type);
    if (singleton != null && singleton.trySetAccessible()) {
      return new Constants(type, List.of(singleton), members, true);
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (!Modifier.isPrivate(constructor.getModifiers()) && !constructor.isSynthetic()) {
        return null;
      }
    }
    List<Field> holders = holdersIn(type, type);
    // A lazy singleton keeps its instance in a nested class of its own.
    for (Class<?> nested : members.isEmpty() ? type.getDeclaredClasses() : new Class<?>[0]) {
      holders.addAll(holdersIn(nested, type));
    }
    return holders.isEmpty() || !members.stream().allMatch(Constants::isImmutable)
        ? null
        : new Constants(type, holders, members, false);
  }

  /** Whether a class is a Kotlin or Scala {@code object}, whose identity is all there is to send. */
  static boolean isSingleton(Class<?> type) {
    return singletonField(type) != null;
  }

  /** Returns the field in which Kotlin or Scala keeps the one instance of an {@code object}. */
  private static @Nullable Field singletonField(Class<?> type) {
    if (!hasOnlyInheritedState(type)) {
      return null;
    } else if (Stream.of(type.getDeclaredAnnotations())
        .noneMatch(each -> each.annotationType().getName().equals("kotlin.Metadata"))) {
      return staticField(type, "MODULE$", type);
    }
    Field own = staticField(type, "INSTANCE", type);
    // A companion object is a field of its outer class, under its own name.
    Class<?> outer = own == null ? type.getDeclaringClass() : null;
    return outer == null ? own : staticField(outer, type.getSimpleName(), type);
  }

  private static boolean hasOnlyInheritedState(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
            .allMatch(field -> Modifier.isStatic(field.getModifiers()))
        && Stream.of(type.getDeclaredConstructors())
            .filter(constructor -> !constructor.isSynthetic())
            .allMatch(constructor -> constructor.getParameterCount() == 0
                && Modifier.isPrivate(constructor.getModifiers()));
  }

  private static @Nullable Field staticField(Class<?> owner, String name, Class<?> type) {
    try {
      Field field = owner.getDeclaredField(name);
      return Modifier.isStatic(field.getModifiers()) && field.getType() == type ? field : null;
    } catch (NoSuchFieldException e) {
      return null;
    }
  }

  private static List<Field> holdersIn(Class<?> owner, Class<?> type) {
    List<Field> holders = new ArrayList<>();
    for (Field field : owner.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers())
          && Modifier.isFinal(field.getModifiers())
          && field.getType().isAssignableFrom(type)
          && field.trySetAccessible()) {
        holders.add(field);
      }
    }
    return holders;
  }

  /** A receiver that changed a shared instance would change it for everybody. */
  private static boolean isImmutable(Field member) {
    Class<?> type = member.getType();
    return Modifier.isFinal(member.getModifiers())
        && (Types.unbox(type).isPrimitive() || type == String.class || type.isEnum());
  }

  /** Whether the class is a Kotlin or Scala {@code object}. */
  public boolean isSingleton() {
    return isSingleton;
  }

  /** Returns the class's constant if it has just one, and else null. */
  public @Nullable Object only() throws IllegalAccessException {
    Object constant = holders.size() == 1 ? holders.get(0).get(null) : null;
    return constant != null && constant.getClass() == type ? constant : null;
  }

  /** Returns the constant that has the state of {@code built}, or else {@code built} itself. */
  Object resolve(Object built) throws IllegalAccessException {
    List<Object> matches = byState().getOrDefault(stateOf(built), List.of(built));
    Object first = matches.get(0);
    for (Object other : matches) {
      if (other != first && !first.equals(other)) {
        throw new IllegalStateException(
            "Several of its constants have the same fields; make it an enum");
      }
    }
    return first;
  }

  private Map<List<@Nullable Object>, List<Object>> byState() throws IllegalAccessException {
    Map<List<@Nullable Object>, List<Object>> known = byState;
    if (known == null) {
      known = new HashMap<>();
      for (Field holder : holders) {
        Object constant = holder.get(null);
        if (constant != null && constant.getClass() == type) {
          known.computeIfAbsent(stateOf(constant), state -> new ArrayList<>()).add(constant);
        }
      }
      byState = known;
    }
    return known;
  }

  private List<@Nullable Object> stateOf(Object instance) throws IllegalAccessException {
    List<@Nullable Object> state = new ArrayList<>(members.size());
    for (Field member : members) {
      state.add(member.get(instance));
    }
    return state;
  }
}
