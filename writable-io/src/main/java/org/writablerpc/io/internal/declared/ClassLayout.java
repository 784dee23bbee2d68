package org.writablerpc.io.internal.declared;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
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
import org.writablerpc.io.internal.classes.ClassNames;

/**
 * The state of a record or a plain class, open to reflection. Inspecting runs none of its code.
 *
 * @param isRecord kept here, since asking the class is a native call
 * @param constructor the canonical one of a record, else the one without arguments
 * @param fields a record's in the order of its components; else a superclass's first
 * @param accessors those of a record, whose fields are not open; else empty
 * @param readResolve the class's hook that names the object to use in place of one that was read
 * @param constants its own instances, if it has such and no {@code readResolve}
 */
public record ClassLayout(
    boolean isRecord,
    Constructor<?> constructor,
    List<Field> fields,
    List<Method> accessors,
    @Nullable MethodHandle readResolve,
    @Nullable Constants constants) {
  private static final String ADVICE =
      "; make it a record, implement Writable, or use Configuration.adapt";

  /** Inspects a class of the kind {@link TypeKind#RECORD}. */
  public static ClassLayout of(Class<?> type) throws Unsendable {
    if (type.isHidden() || type.isAnonymousClass()) {
      throw new Unsendable(type, "it is a lambda or an anonymous class" + ADVICE);
    }
    try {
      ClassLayout layout = type.isRecord() ? ofRecord(type) : ofPlainClass(type);
      open(type, layout.constructor, type);
      for (int i = 0; i < layout.fields.size(); i++) {
        Field field = layout.fields.get(i);
        open(type, type.isRecord() ? layout.accessors.get(i) : field, field.getDeclaringClass());
      }
      return layout;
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

  private static ClassLayout ofRecord(Class<?> type)
      throws Unsendable, ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] parameters = new Class<?>[components.length];
    List<Field> fields = new ArrayList<>();
    List<Method> accessors = new ArrayList<>();
    for (int i = 0; i < components.length; i++) {
      parameters[i] = components[i].getType();
      fields.add(type.getDeclaredField(components[i].getName()));
      accessors.add(components[i].getAccessor());
    }
    return new ClassLayout(
        true,
        type.getDeclaredConstructor(parameters),
        fields,
        accessors,
        SerializationHooks.readResolve(type),
        null);
  }

  private static ClassLayout ofPlainClass(Class<?> type) throws Unsendable, NoSuchMethodException {
    if (!Constants.isSingleton(type)) {
      requireAllStateInFields(type);
    }
    Constructor<?> constructor = type.getDeclaredConstructor();
    List<Field> fields = stateOf(type, false);
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      if (!names.add(field.getName())) {
        throw new Unsendable(type, "it has two fields named " + field.getName() + "; rename one");
      }
    }
    MethodHandle readResolve = SerializationHooks.readResolve(type);
    Constants constants = readResolve == null ? Constants.of(type, fields) : null;
    if (fields.isEmpty()
        && readResolve == null
        && !Constants.isSingleton(type)
        && !stateOf(type, true).isEmpty()) {
      throw new Unsendable(
          type, "all its fields are transient, so none of it would arrive" + ADVICE);
    }
    return new ClassLayout(false, constructor, fields, List.of(), readResolve, constants);
  }

  /** Refuses a class, which may be abstract, that has state that its members would not carry. */
  static void requireAllStateInFields(Class<?> type) throws Unsendable {
    for (Class<?> each = type; each != Object.class; each = each.getSuperclass()) {
      if (ClassNames.isJdk(each) && !stateOf(each, true).isEmpty()) {
        throw new Unsendable(
            type, "it would lose the state of its superclass " + each.getName() + ADVICE);
      }
    }
    String hidden = SerializationHooks.hiddenState(type);
    if (hidden != null) {
      throw new Unsendable(type, hidden + ", and Java serialization is not used" + ADVICE);
    }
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

  /**
   * Builds an instance from a value for each member. Pass it to {@link #resolve} afterwards.
   *
   * @param absent the members that were not sent. Each keeps what a plain class's constructor gave
   *     it, and gets its place in {@code values} only if that is null
   */
  public Object build(@Nullable Object[] values, int[] absent) throws ReflectiveOperationException {
    if (isRecord()) {
      return constructor.newInstance(values);
    }
    Object instance = newInstance();
    if (isSingleton()) {
      return instance;
    }
    for (int member : absent) {
      Object own = fields.get(member).get(instance);
      values[member] = own != null ? own : values[member];
    }
    for (int i = 0; i < values.length; i++) {
      fields.get(i).set(instance, values[i]);
    }
    return instance;
  }

  /** Returns a plain class's instance before any member is set. */
  Object newInstance() throws ReflectiveOperationException {
    Object singleton = constants != null && constants.isSingleton() ? constants.only() : null;
    return singleton != null ? singleton : constructor.newInstance();
  }

  /** Whether the class has one instance, so that no other may be built. */
  public boolean isSingleton() {
    return constants != null && constants.isSingleton();
  }

  /** Returns the object that one that was built stands for: usually itself, or else a constant. */
  public @Nullable Object resolve(Object built) throws Throwable {
    if (readResolve != null) {
      return (Object) readResolve.invokeExact(built);
    }
    return constants == null || constants.isSingleton() ? built : constants.resolve(built);
  }

  /** Returns a lookup that reaches the private members of a class whose package is open to us. */
  public static MethodHandles.Lookup lookupIn(Class<?> type) throws IllegalAccessException {
    ClassLayout.class.getModule().addReads(type.getModule());
    return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
  }

  private static void open(Class<?> type, AccessibleObject member, Class<?> owner)
      throws Unsendable {
    if (!member.trySetAccessible()) {
      throw notOpen(type, owner);
    }
  }

  static Unsendable notOpen(Class<?> type, Class<?> owner) {
    return new Unsendable(
        type,
        "add \"opens %s to org.writablerpc.io;\" to the module-info.java of %s"
            .formatted(owner.getPackageName(), owner.getModule().getName()));
  }
}
