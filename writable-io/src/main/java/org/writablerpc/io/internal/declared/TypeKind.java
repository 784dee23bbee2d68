package org.writablerpc.io.internal.declared;

import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import org.writablerpc.io.Writable;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.classes.Extension;
import org.writablerpc.io.internal.types.Types;

/** The ways in which a type is encoded. The one place that decides which applies. */
public enum TypeKind {
  VOID,
  /** A primitive or its box. */
  SCALAR,
  STRING,
  PRIMITIVE_ARRAY,
  ARRAY,
  ADAPTED,
  ENUM,
  WRITABLE,
  OPTIONAL,
  COLLECTION,
  MAP,
  /** A record or a plain class. */
  RECORD,
  /** A type whose every value is of another class: Object, an interface, an abstract class. */
  ABSTRACT;

  /** Returns the kind of a concrete type, judging by the type alone and not by its members. */
  public static TypeKind of(Type type, Adapters adapters) throws Unsendable {
    Class<?> raw = Types.erase(type);
    if (Types.unbox(raw).isPrimitive()) {
      return Types.unbox(raw) == void.class ? VOID : SCALAR;
    } else if (raw == String.class) {
      return STRING;
    } else if (raw.isArray()) {
      return raw.getComponentType().isPrimitive() ? PRIMITIVE_ARRAY : ARRAY;
    } else if (adapters.of(type) != null) {
      return ADAPTED;
    } else if (raw.isEnum()) {
      return ENUM;
    } else if (ClassNames.isJdk(raw)) {
      return ofJdk(type, raw, adapters);
    } else if (isHadoops(raw) && Extension.of(raw) == null) {
      throw new Unsendable(
          type,
          "it is built on Hadoop's own Writable; implement org.writablerpc.io.Writable, or add rpc-hadoop");
    }
    boolean isAbstract = Modifier.isAbstract(raw.getModifiers());
    if (Extension.isAnyWritable(raw)) {
      return isAbstract ? ABSTRACT : WRITABLE;
    }
    String refusal = raw.isRecord() || raw.isSealed() ? null : KnownTypes.whyNoValue(raw);
    if (refusal != null && !(isAbstract && adapters.knowsSubtypeOf(raw))) {
      throw new Unsendable(type, refusal);
    }
    return isAbstract ? ABSTRACT : RECORD;
  }

  /** Whether a value of this kind names its class, which is then built. */
  public boolean isNamed() {
    return this == ADAPTED || this == ENUM || this == WRITABLE || this == RECORD;
  }

  private static TypeKind ofJdk(Type type, Class<?> raw, Adapters adapters) throws Unsendable {
    boolean container = Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw);
    if (raw == Optional.class) {
      return OPTIONAL;
    } else if (raw == EnumSet.class || raw == EnumMap.class) {
      if (!Types.erase(Types.argument(type, raw, 0)).isEnum()) {
        throw new Unsendable(type, "an empty one would not know its enum; name the enum");
      }
      return raw == EnumSet.class ? COLLECTION : MAP;
    } else if (container && Container.canBuild(raw)) {
      return Map.class.isAssignableFrom(raw) ? MAP : COLLECTION;
    } else if (container) {
      throw new Unsendable(type, "declare it as a List, Set, Map or one of their sorted forms");
    } else if (raw == Object.class || isSupertypeOfSendable(raw, adapters)) {
      return ABSTRACT;
    }
    throw new Unsendable(
        type,
        "it is a JDK type with no built-in encoding; use another type, or give it one with"
            + " Configuration.adapt");
  }

  private static boolean isSupertypeOfSendable(Class<?> raw, Adapters adapters) {
    return Modifier.isAbstract(raw.getModifiers())
        && (raw == Enum.class
            || raw == Record.class
            || raw == Iterable.class
            || raw.isAssignableFrom(String.class)
            || raw.isAssignableFrom(Long.class)
            || adapters.knowsSubtypeOf(raw));
  }

  private static boolean isHadoops(Class<?> raw) {
    return !Writable.class.isAssignableFrom(raw)
        && KnownTypes.hasSupertype(raw, name -> name.startsWith(ClassNames.WIRE_PACKAGE));
  }
}
