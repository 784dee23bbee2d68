package org.writablerpc.io;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.PrimitiveArrays;
import org.writablerpc.io.internal.bytes.ShortStrings;
import org.writablerpc.io.internal.classes.ClassNames;

/** An array of any primitive type, written as the type's name, a count and the values. */
public class ArrayPrimitiveWritable implements Writable {
  private final @Nullable Class<?> declaredComponentType;
  private @Nullable PrimitiveArrays kind;
  private @Nullable Object array;

  /** Starts with no array, and accepts any primitive type. */
  public ArrayPrimitiveWritable() {
    declaredComponentType = null;
  }

  /** Starts with no array, and accepts only arrays of {@code componentType}. */
  public ArrayPrimitiveWritable(Class<?> componentType) {
    kind = PrimitiveArrays.of(componentType);
    if (kind == null) {
      throw new IllegalArgumentException("Expected a primitive type but found " + componentType);
    }
    declaredComponentType = componentType;
  }

  /** Adopts a primitive array without copying, and accepts any primitive type later. */
  public ArrayPrimitiveWritable(Object array) {
    this();
    this.kind = kindOf(array);
    this.array = array;
  }

  private static PrimitiveArrays kindOf(@Nullable Object array) {
    PrimitiveArrays kind =
        array == null ? null : PrimitiveArrays.of(array.getClass().getComponentType());
    if (kind == null) {
      throw new IllegalArgumentException("Expected an array of primitives but found "
          + (array == null ? "null" : array.getClass().getTypeName()));
    }
    return kind;
  }

  /**
   * Adopts a primitive array without copying.
   *
   * @throws IllegalArgumentException if it is anything else, or not of the declared type
   */
  public void set(Object array) {
    PrimitiveArrays given = kindOf(array);
    if (!accepts(given)) {
      throw new IllegalArgumentException(mismatch(given));
    }
    this.kind = given;
    this.array = array;
  }

  /** Returns the array itself, or null if none has been set or read. */
  public @Nullable Object get() {
    return array;
  }

  /** Returns the array's component type, else the declared one, else null. */
  public @Nullable Class<?> getComponentType() {
    return kind == null ? null : kind.componentType();
  }

  /** Returns the only component type that this accepts, or null if it accepts all. */
  public @Nullable Class<?> getDeclaredComponentType() {
    return declaredComponentType;
  }

  /** Returns whether {@code componentType} is the declared one. */
  public boolean isDeclaredComponentType(@Nullable Class<?> componentType) {
    return componentType == declaredComponentType;
  }

  private boolean accepts(PrimitiveArrays given) {
    return declaredComponentType == null || declaredComponentType == given.componentType();
  }

  private String mismatch(PrimitiveArrays given) {
    return "Expected an array of " + declaredComponentType + " but found one of "
        + given.componentType();
  }

  @Override
  public void write(DataOutput out) throws IOException {
    if (array == null || kind == null) {
      throw new IOException("Cannot write an ArrayPrimitiveWritable whose array has not been set");
    }
    DataOutput direct = Buffers.direct(out);
    ShortStrings.write(direct, kind.componentType().getName());
    direct.writeInt(Array.getLength(array));
    kind.write(direct, array);
    Buffers.settle(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    DataInput direct = Buffers.direct(in);
    String name = ShortStrings.read(direct);
    PrimitiveArrays found = PrimitiveArrays.named(name);
    if (found == null) {
      throw new IOException("Expected a primitive type but found " + ClassNames.quote(name));
    }
    if (!accepts(found)) {
      throw new IOException(mismatch(found));
    }
    array = found.read(direct, direct.readInt());
    kind = found;
  }
}
