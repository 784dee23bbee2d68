package org.writablerpc.cli.internal.classes;

import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.writablerpc.core.builtin.Member;
import org.writablerpc.core.builtin.TypeName;

/** Spells types as a class file does, inside a class with these type parameters. */
public record JvmTypes(List<Member> parameters) {
  private static final Map<String, Class<?>> PRIMITIVES = Stream.<Class<?>>of(
          void.class,
          boolean.class,
          byte.class,
          char.class,
          short.class,
          int.class,
          long.class,
          float.class,
          double.class)
      .collect(Collectors.toMap(Class::getName, type -> type));

  /** The box of a primitive, and any other type unchanged. */
  public static TypeName boxed(TypeName type) {
    Class<?> primitive = PRIMITIVES.get(type.name());
    return primitive == null
        ? type
        : TypeName.of(MethodType.methodType(primitive).wrap().returnType().getName());
  }

  static String internal(String name) {
    return name.replace('.', '/');
  }

  /** The bound of a type variable. */
  public TypeName bound(TypeName variable) {
    return parameters.stream()
        .filter(parameter -> parameter.name().equals(variable.name()))
        .map(Member::type)
        .findAny()
        .orElse(TypeName.of(Object.class.getName()));
  }

  /** The erasure. */
  public String descriptor(TypeName type) {
    Class<?> primitive = PRIMITIVES.get(type.name());
    if (primitive != null) {
      return primitive.descriptorString();
    } else if (type.variable()) {
      return descriptor(bound(type));
    }
    return type.name().equals(TypeName.ARRAY)
        ? "[" + descriptor(type.arguments().get(0))
        : "L" + internal(type.name()) + ";";
  }

  String signature(TypeName type) {
    if (type.variable()) {
      return "T" + type.name() + ";";
    } else if (type.name().equals(TypeName.ARRAY)) {
      return "[" + signature(type.arguments().get(0));
    }
    return type.arguments().isEmpty()
        ? descriptor(type)
        : "L" + internal(type.name()) + "<" + signatures(type.arguments()) + ">;";
  }

  String classSignature(TypeName superclass, List<TypeName> interfaces) {
    String declared = parameters.stream()
        .map(each -> each.name() + ":" + signature(each.type()))
        .collect(Collectors.joining());
    return (declared.isEmpty() ? "" : "<" + declared + ">")
        + signature(superclass)
        + signatures(interfaces);
  }

  private String signatures(List<TypeName> types) {
    return types.stream().map(this::signature).collect(Collectors.joining());
  }
}
