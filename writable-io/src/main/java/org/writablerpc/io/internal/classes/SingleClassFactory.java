package org.writablerpc.io.internal.classes;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.AdapterFactory;
import org.writablerpc.io.ValueAdapter;
import org.writablerpc.io.internal.types.Types;

/** The factory that adapts one class, and passes its type arguments on to the wire type. */
public final class SingleClassFactory implements AdapterFactory {
  private final ValueAdapter adapter;
  private final Class<?> wireClass;

  /** Creates the factory, or throws {@link IllegalArgumentException} if it could never work. */
  public SingleClassFactory(ValueAdapter adapter) {
    this.adapter = adapter;
    wireClass = Types.erase(adapter.wireType());
    Class<?> type = adapter.type();
    if (hasFixedEncoding(type)) {
      throw new IllegalArgumentException(
          type.getTypeName() + " has a fixed encoding and cannot be adapted");
    }
    if (type.isAssignableFrom(wireClass)) {
      throw new IllegalArgumentException(
          "%s cannot travel as %s, which would need this adapter again"
              .formatted(type.getName(), wireClass.getName()));
    }
  }

  /** Whether {@code type} is one that no factory can adapt. */
  public static boolean hasFixedEncoding(Class<?> type) {
    return type.isArray()
        || type == String.class
        || type == Object.class
        || Types.unbox(type).isPrimitive();
  }

  @Override
  @SuppressWarnings("unchecked") // The adapter's functions are of its own class.
  public @Nullable ValueAdapter create(Type type) {
    if (Types.erase(type) != adapter.type()) {
      return null;
    }
    return ValueAdapter.ofGeneric(
        (Class<Object>) adapter.type(),
        Types.withArgumentsOf(wireClass, type),
        adapter.to(),
        adapter.from());
  }
}
