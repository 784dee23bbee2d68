package org.writablerpc.io.codec.declared;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.codec.ClassNames;

/**
 * The state of a record or a plain class, open to reflection. Inspecting runs none of its code.
 *
 * @param isRecord kept here, since asking the class is a native call
 * @param constructor the canonical one of a record, else the one without arguments
 * @param fields a record's in the order of its components; else a superclass's first
 * @param accessors those of a record, whose fields are not open; else empty
 */
public record Structure(
    boolean isRecord, Constructor<?> constructor, List<Field> fields, List<Method> accessors) {
  private static final String ADVICE =
      "; make it a record, implement Writable, or use Configuration.adapt";

  /** Inspects a class of the family {@link Family#RECORD}. */
  public static Structure of(Class<?> type) throws Unsendable {
    if (type.isHidden() || type.isAnonymousClass()) {
      throw new Unsendable(type, "it is a lambda or an anonymous class" + ADVICE);
    }
    try {
      Structure structure = type.isRecord() ? ofRecord(type) : ofPlainClass(type);
      open(type, structure.constructor, type);
      for (int i = 0; i < structure.fields.size(); i++) {
        Field field = structure.fields.get(i);
        open(type, type.isRecord() ? structure.accessors.get(i) : field, field.getDeclaringClass());
      }
      return structure;
    } catch (ReflectiveOperationException e) {
      boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
      throw new Unsendable(
          type,
          inner
              ? "it is an inner class; declare it static"
              : "it has no no-argument constructor; add one, or else" + ADVICE.substring(1));
    } catch (LinkageError e) {
      throw new Unsendable(type, "a class that it needs cannot be loaded: " + e);
    }
  }

  private static Structure ofRecord(Class<?> type) throws ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] parameters = new Class<?>[components.length];
    List<Field> fields = new ArrayList<>();
    List<Method> accessors = new ArrayList<>();
    for (int i = 0; i < components.length; i++) {
      parameters[i] = components[i].getType();
      fields.add(type.getDeclaredField(components[i].getName()));
      accessors.add(components[i].getAccessor());
    }
    return new Structure(true, type.getDeclaredConstructor(parameters), fields, accessors);
  }

  private static Structure ofPlainClass(Class<?> type) throws Unsendable, NoSuchMethodException {
    for (Class<?> each = type; each != Object.class; each = each.getSuperclass()) {
      if (ClassNames.isJdk(each) && !stateOf(each, true).isEmpty()) {
        throw new Unsendable(
            type, "it would lose the state of its superclass " + each.getName() + ADVICE);
      }
    }
    Constructor<?> constructor = type.getDeclaredConstructor();
    List<Field> fields = stateOf(type, false);
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      if (!names.add(field.getName())) {
        throw new Unsendable(type, "it has two fields named " + field.getName() + "; rename one");
      }
    }
    return new Structure(false, constructor, fields, List.of());
  }

  /** Returns the instance fields of {@code type} and its superclasses, the latter's first. */
  public static List<Field> stateOf(Class<?> type, boolean withTransient) {
    Class<?> superclass = type.getSuperclass();
    List<Field> fields =
        superclass == null ? new ArrayList<>() : stateOf(superclass, withTransient);
    int excluded = withTransient ? Modifier.STATIC : Modifier.STATIC | Modifier.TRANSIENT;
    for (Field field : type.getDeclaredFields()) {
      if ((field.getModifiers() & excluded) == 0) {
        fields.add(field);
      }
    }
    return fields;
  }

  /** Returns one member of {@code instance}, boxed. */
  public @Nullable Object get(Object instance, int member) throws ReflectiveOperationException {
    return isRecord()
        ? accessors.get(member).invoke(instance)
        : fields.get(member).get(instance);
  }

  /** Builds an instance from a value for each member. */
  public Object build(@Nullable Object[] values) throws ReflectiveOperationException {
    if (isRecord()) {
      return constructor.newInstance(values);
    }
    Object instance = constructor.newInstance();
    for (int i = 0; i < values.length; i++) {
      fields.get(i).set(instance, values[i]);
    }
    return instance;
  }

  private static void open(Class<?> type, AccessibleObject member, Class<?> owner)
      throws Unsendable {
    if (!member.trySetAccessible()) {
      throw new Unsendable(
          type,
          "add \"opens %s to org.writablerpc.io;\" to the module-info.java of %s"
              .formatted(owner.getPackageName(), owner.getModule().getName()));
    }
  }
}
