package org.writablerpc.io.internal.declared;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Period;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.WritableComparable;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.classes.Instantiator;
import org.writablerpc.io.internal.types.Types;

/**
 * What a member of one type reads as when it was not sent and its class gives it nothing: zero, null
 * or empty.
 *
 * @param footprint an estimate of the heap that each one takes
 * @param maker makes one. It runs the application's code if the type is adapted
 */
public record EmptyValue(long footprint, Supplier<@Nullable Object> maker) {
  /** An estimate of the heap that an adapted value takes, apart from its wire value. */
  private static final int SMALL_OBJECT = 32;

  private static final EmptyValue NULL = new EmptyValue(0, () -> null);

  /** Returns the empty value of a concrete type. */
  public static EmptyValue of(Type type, Adapters adapters) throws Unsendable {
    Class<?> raw = Types.erase(type);
    return switch (TypeKind.of(type, adapters)) {
      case SCALAR -> shared(zeroOf(raw));
      case OPTIONAL -> shared(Optional.empty());
      case COLLECTION -> ofCollection(raw, Types.argument(type, Collection.class, 0));
      case MAP -> ofMap(raw, Types.argument(type, Map.class, 0));
      case ADAPTED -> ofAdapted(type, adapters);
      default -> NULL;
    };
  }

  /** Returns what a field of that class holds before anything is assigned to it. */
  public static @Nullable Object zeroOf(Class<?> type) {
    return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
  }

  /** Whether the type is {@code Optional}, or travels as one. */
  public static boolean isOptional(Type type, Adapters adapters) {
    try {
      return Types.erase(adapters.of(type) == null ? type : adapters.wireType(type))
          == Optional.class;
    } catch (Unsendable e) {
      // The type is refused, with the reason, where its codec is made.
      return false;
    }
  }

  /** Whether a value is zero, null or empty, and so says no more than the lack of one. */
  static boolean isEmpty(@Nullable Object value) {
    if (value instanceof Number number) {
      return number.doubleValue() == 0;
    } else if (value instanceof CharSequence text) {
      return text.length() == 0;
    } else if (value instanceof Collection<?> collection) {
      return collection.isEmpty();
    } else if (value instanceof Map<?, ?> map) {
      return map.isEmpty();
    } else if (value instanceof ByteBuffer buffer) {
      return !buffer.hasRemaining();
    } else if (value == null || value.getClass().isArray()) {
      return value == null || Array.getLength(value) == 0;
    } else if (value instanceof WritableComparable
        && ClassNames.isBuiltInWritable(value.getClass())) {
      return value.equals(Instantiator.of(value.getClass()).newWritable(null));
    }
    return List.of(
            false,
            '\0',
            Optional.empty(),
            OptionalInt.empty(),
            OptionalLong.empty(),
            OptionalDouble.empty(),
            Duration.ZERO,
            Period.ZERO)
        .contains(value);
  }

  private static EmptyValue shared(@Nullable Object value) {
    return new EmptyValue(0, () -> value);
  }

  private static EmptyValue ofCollection(Class<?> raw, Type element) {
    Container container = Container.preferredFor(raw);
    Class<?> elementClass = Types.erase(element);
    return new EmptyValue(
        container.footprint(0, elementClass), () -> container.newCollection(0, elementClass));
  }

  private static EmptyValue ofMap(Class<?> raw, Type key) {
    Container container = Container.preferredFor(raw);
    Class<?> keyClass = Types.erase(key);
    return new EmptyValue(container.footprint(0, keyClass), () -> container.newMap(0, keyClass));
  }

  /** A third party's collection or optional is empty when it is missing, like the JDK's. */
  private static EmptyValue ofAdapted(Type type, Adapters adapters) throws Unsendable {
    Class<?> raw = Types.erase(type);
    if (!isOptional(type, adapters) && Container.tagOf(raw) < 0) {
      return NULL;
    }
    EmptyValue wire = of(adapters.wireType(type), adapters);
    Function<Object, ?> from = requireNonNull(adapters.of(type)).from();
    return new EmptyValue(wire.footprint + SMALL_OBJECT, () -> {
      Object empty = wire.maker.get();
      return empty == null ? null : from.apply(empty);
    });
  }
}
