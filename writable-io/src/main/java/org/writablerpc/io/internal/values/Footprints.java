package org.writablerpc.io.internal.values;

import java.lang.reflect.Field;
import org.writablerpc.io.internal.bytes.PrimitiveArrays;
import org.writablerpc.io.internal.declared.ClassLayout;

/** Estimates of the heap that objects take, for the memory meter. */
final class Footprints {
  /** The bytes of an object's or an array's header, rounded up. */
  static final int HEADER = 16;

  /** The JVM compresses references in a heap of under 32 GiB. */
  static final int REFERENCE = Runtime.getRuntime().maxMemory() < 32L << 30 ? 4 : 8;

  /** A generous guess for a class whose fields cannot be inspected. */
  private static final int UNKNOWN = 256;

  private Footprints() {}

  /** Returns the size of an instance, without what it refers to. */
  static int ofInstance(Class<?> type) {
    try {
      int size = HEADER;
      for (Field field : ClassLayout.stateOf(type, true)) {
        PrimitiveArrays primitive = PrimitiveArrays.of(field.getType());
        size += primitive == null ? REFERENCE : primitive.width();
      }
      return size;
    } catch (LinkageError absentFieldType) {
      return UNKNOWN;
    }
  }
}
