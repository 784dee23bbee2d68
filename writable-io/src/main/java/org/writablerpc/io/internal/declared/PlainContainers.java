package org.writablerpc.io.internal.declared;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.writablerpc.io.internal.classes.ClassNames;

/**
 * Tells which collections and maps are no more than their entries. Only those may travel as a bare
 * list, set or map where the declared type, such as {@code Object}, promises the whole value.
 */
public final class PlainContainers {
  /** The lists, sets and maps of these packages have fields only to hold or view their entries. */
  private static final List<String> LIBRARIES = List.of(
      "com.google.common.collect.",
      "com.google.gson.internal.",
      "com.google.protobuf.",
      "it.unimi.dsi.fastutil.",
      "kotlin.collections.",
      "kotlin.enums.",
      "org.eclipse.collections.",
      "org.hibernate.collection.",
      "scala.collection.");

  private PlainContainers() {}

  /** Whether every instance of a collection or map class equals a copy of its entries. */
  public static boolean includes(Class<?> type) {
    boolean equalByEntries = List.class.isAssignableFrom(type)
        || Set.class.isAssignableFrom(type)
        || (Map.class.isAssignableFrom(type) && !IdentityHashMap.class.isAssignableFrom(type));
    if (ClassNames.isJdk(type)) {
      // What is neither these nor a queue is a view, such as the values of a map.
      return equalByEntries
          || (Collection.class.isAssignableFrom(type) && !Queue.class.isAssignableFrom(type));
    }
    return equalByEntries && (isFromLibrary(type) || hasNoFurtherState(type));
  }

  private static boolean isFromLibrary(Class<?> type) {
    return LIBRARIES.stream().anyMatch(type.getName()::startsWith);
  }

  /** A class may have one field for its entries, unless a class of the JDK holds them for it. */
  private static boolean hasNoFurtherState(Class<?> type) {
    List<Field> own = new ArrayList<>(ClassLayout.stateOf(type, true));
    own.removeIf(field -> field.isSynthetic() || ClassNames.isJdk(field.getDeclaringClass()));
    Class<?> base = type;
    while (!ClassNames.isJdk(base)) {
      base = base.getSuperclass();
    }
    boolean heldByBase = Container.tagOf(base) >= 0 && !Modifier.isAbstract(base.getModifiers());
    return own.isEmpty()
        || (own.size() == 1 && !heldByBase && holdsEntries(own.get(0).getType()));
  }

  private static boolean holdsEntries(Class<?> type) {
    return type.isArray() || Container.tagOf(type) >= 0;
  }
}
