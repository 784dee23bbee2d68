package org.writablerpc.io.internal.declared;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import java.io.Externalizable;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.ClassNames;

/**
 * What the methods that a class has for Java serialization say about its state. Of these only {@code
 * readResolve} is ever called, and no object stream is made.
 */
final class SerializationHooks {
  private static final MethodType REPLACER = methodType(Object.class);

  private SerializationHooks() {}

  /** Returns why the fields that travel may not be all there is to a plain class, or null. */
  static @Nullable String hiddenState(Class<?> type) {
    if (inheritedFrom(type, "writeReplace") != null) {
      return "its writeReplace says that another object must travel in its place";
    }
    for (Field field : ClassLayout.stateOf(type, true)) {
      if (Modifier.isTransient(field.getModifiers())) {
        String hook = streamHook(type);
        return hook == null
            ? null
            : "its transient field %s may hold state that only its %s carries"
                .formatted(field.getName(), hook);
      }
    }
    return null;
  }

  /** Returns {@code (Object)Object} for the {@code readResolve} that applies to a class, or null. */
  static @Nullable MethodHandle readResolve(Class<?> type) throws Unsendable {
    Class<?> owner = inheritedFrom(type, "readResolve");
    try {
      return owner == null
          ? null
          : ClassLayout.lookupIn(owner)
              .findVirtual(owner, "readResolve", REPLACER)
              .asType(methodType(Object.class, Object.class));
    } catch (ReflectiveOperationException e) {
      throw ClassLayout.notOpen(type, requireNonNull(owner));
    }
  }

  private static @Nullable String streamHook(Class<?> type) {
    if (Externalizable.class.isAssignableFrom(type)) {
      return "writeExternal";
    }
    for (Class<?> each = type; !ClassNames.isJdk(each); each = each.getSuperclass()) {
      if (modifiers(each, "writeObject", methodType(void.class, ObjectOutputStream.class)) >= 0) {
        return "writeObject";
      }
      if (modifiers(each, "readObject", methodType(void.class, ObjectInputStream.class)) >= 0) {
        return "readObject";
      }
    }
    return null;
  }

  /** Returns the class whose hook of that name applies. A private one is not inherited. */
  private static @Nullable Class<?> inheritedFrom(Class<?> type, String name) {
    for (Class<?> each = type; !ClassNames.isJdk(each); each = each.getSuperclass()) {
      int modifiers = modifiers(each, name, REPLACER);
      if (modifiers >= 0) {
        return each == type || !Modifier.isPrivate(modifiers) ? each : null;
      }
    }
    return null;
  }

  /** Returns the modifiers of an instance method of that class, or -1 if it has none such. */
  private static int modifiers(Class<?> owner, String name, MethodType signature) {
    try {
      Method method = owner.getDeclaredMethod(name, signature.parameterArray());
      boolean fits = method.getReturnType() == signature.returnType()
          && !Modifier.isStatic(method.getModifiers());
      return fits ? method.getModifiers() : -1;
    } catch (NoSuchMethodException e) {
      return -1;
    } catch (NoClassDefFoundError inAnotherMethod) {
      // Reflection resolves every method, and one of them names a class that this side lacks.
      try {
        MethodHandles.Lookup lookup = ClassLayout.lookupIn(owner);
        return lookup.revealDirect(lookup.findVirtual(owner, name, signature)).getModifiers();
      } catch (ReflectiveOperationException e) {
        return -1;
      }
    }
  }
}
