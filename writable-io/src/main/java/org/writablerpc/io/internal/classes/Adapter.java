package org.writablerpc.io.internal.classes;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Modifier;
import java.util.function.Function;
import org.writablerpc.io.internal.types.Types;

/** How a value type travels: as a value of another type, and back. */
public record Adapter<T, W>(
    Class<T> type,
    Class<W> wireType,
    Function<? super T, ? extends W> to,
    Function<? super W, ? extends T> from) {

  /** Checks that the type is one that an adapter can stand for. */
  public Adapter {
    requireNonNull(wireType, "wireType");
    requireNonNull(to, "to");
    requireNonNull(from, "from");
    if (Types.unbox(type).isPrimitive()
        || type.isArray()
        || type == String.class
        || type == Object.class) {
      throw new IllegalArgumentException(
          type.getTypeName() + " has a fixed encoding and cannot be adapted");
    }
    if (type.isAssignableFrom(wireType)) {
      throw new IllegalArgumentException(
          "%s cannot travel as %s, which would need this adapter again"
              .formatted(type.getName(), wireType.getName()));
    }
  }

  /** Whether values of class {@code actual} travel through this adapter with nothing lost. */
  public boolean covers(Class<?> actual) {
    return actual == type
        || (Modifier.isAbstract(type.getModifiers()) && type.isAssignableFrom(actual));
  }
}
