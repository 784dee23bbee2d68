package org.writablerpc.hadoop;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.ClassNames;

/** Goes through the objects that a value holds, nearest first. Owned by one thread. */
final class ObjectSearch {
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Queue<Object> waiting = new ArrayDeque<>();

  ObjectSearch(Object value) {
    add(value);
  }

  /** The next object of that type, or null if there are no more. */
  <T> @Nullable T next(Class<T> type) {
    for (Object each = waiting.poll(); each != null; each = waiting.poll()) {
      addPartsOf(each);
      if (type.isInstance(each)) {
        return type.cast(each);
      }
    }
    return null;
  }

  /** A configuration or a loader is no part of a value, and leads to much else. */
  private void add(@Nullable Object part) {
    if (part != null
        && !(part instanceof Configuration || part instanceof ClassLoader)
        && seen.add(part)) {
      waiting.add(part);
    }
  }

  private void addPartsOf(Object whole) {
    Class<?> type = whole.getClass();
    for (; !type.isArray() && !ClassNames.isJdk(type); type = type.getSuperclass()) {
      addFields(whole, type);
    }
    // The fields of the JDK's classes are closed to us.
    if (whole instanceof Object[] array) {
      Arrays.asList(array).forEach(this::add);
    } else if (Collection.class.isAssignableFrom(type)) {
      ((Collection<?>) whole).forEach(this::add);
    } else if (Map.class.isAssignableFrom(type)) {
      ((Map<?, ?>) whole).keySet().forEach(this::add);
      ((Map<?, ?>) whole).values().forEach(this::add);
    } else if (whole instanceof Optional<?> optional) {
      optional.ifPresent(this::add);
    }
  }

  private void addFields(Object whole, Class<?> type) {
    for (Field field : type.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())
          && !field.getType().isPrimitive()
          && field.trySetAccessible()) {
        try {
          add(field.get(whole));
        } catch (IllegalAccessException e) {
          throw new IllegalStateException(e);
        }
      }
    }
  }
}
