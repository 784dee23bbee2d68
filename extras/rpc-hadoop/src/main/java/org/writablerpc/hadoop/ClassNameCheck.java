package org.writablerpc.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.io.ArrayPrimitiveWritable;
import org.apache.hadoop.io.EnumSetWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.UTF8;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.bytes.BigEndian;
import org.writablerpc.io.internal.bytes.ByteSource;
import org.writablerpc.io.internal.bytes.Latin1;
import org.writablerpc.io.internal.classes.CodecContext;
import org.writablerpc.io.internal.classes.Extension;

/**
 * Puts a class name to one protocol's allow-list before Hadoop is handed its bytes. Thread-safe.
 *
 * <p>{@code ObjectWritable} and {@code EnumSetWritable} initialize a class as soon as they have its
 * name, and go round us if they have no configuration or an older one. Only the stack shows for
 * certain that a string is such a name, so the cheap tests that rule it out come first.
 */
final class ClassNameCheck {
  private static final String COMPACT_ARRAY = ArrayPrimitiveWritable.class.getName() + "$Internal";

  /** The names that have passed. Only real classes get here. */
  private final Map<String, Class<?>> passed = new ConcurrentHashMap<>();

  /**
   * Whether text that cannot be a class name is handed over unchecked. In the place of a name it
   * fails its call, but a class loader keeps it for ever, so that is allowed to happen only once.
   */
  private volatile boolean trustsProse;

  /** Pass true only if every failed read will be reported to {@link #onFailure}. */
  ClassNameCheck(boolean trustsProse) {
    this.trustsProse = trustsProse;
  }

  /** The class that a name means to Hadoop; null for the one that holds an array of primitives. */
  static @Nullable Class<?> admit(String name) throws IOException {
    return name.equals(COMPACT_ARRAY)
        ? null
        : Extension.counterpart(
            CodecContext.current().loadClass(name, Object.class, null), Writable.class);
  }

  /** Checks the next bytes, which follow their own length and are about to fill {@code target}. */
  @SuppressWarnings("deprecation") // ObjectWritable still uses UTF8.
  void check(ByteSource in, byte[] target, int length) throws IOException {
    byte[] bytes = in.array();
    int start = in.position();
    // An empty EnumSetWritable is the int 0, then the length of its class name, then that name.
    boolean mayBeEnumSet = target.length == length
        && start >= Long.BYTES
        && BigEndian.getLong(bytes, start - Long.BYTES) == length;
    boolean mayBeName = mayBeEnumSet || ReadSites.isUtf8Buffer(target);
    if (!mayBeName || (trustsProse && isProse(bytes, start, length))) {
      return;
    }
    String ascii = Latin1.isAscii(bytes, start, length) ? Latin1.get(bytes, start, length) : null;
    Class<?> known = ascii == null ? null : passed.get(ascii);
    if (COMPACT_ARRAY.equals(ascii) || (known != null && isStillAllowed(known))) {
      return;
    }
    ReadStack stack = ReadStack.find();
    String name;
    if (stack.readerClass() == EnumSetWritable.class) {
      name = new String(bytes, start, length, UTF_8);
    } else if (readsNameAsUtf8(stack)) {
      // Hadoop's own decoder is needed, since it accepts spellings that the JDK's does not.
      name = UTF8.fromBytes(Arrays.copyOfRange(bytes, start, start + length));
    } else {
      return;
    }
    Class<?> type = admit(name);
    if (type != null) {
      passed.put(name, type);
    }
  }

  /** Stops trusting prose if a read has failed because a class was not found. */
  void onFailure(Exception failure) {
    if (failure.getCause() instanceof ClassNotFoundException
        || String.valueOf(failure.getMessage()).contains(ClassNotFoundException.class.getName())) {
      trustsProse = false;
    }
  }

  /** ArrayPrimitiveWritable loads no class, but its names are worth remembering as passed. */
  private static boolean readsNameAsUtf8(ReadStack stack) {
    Class<?> type = stack.readerClass();
    return type == ArrayPrimitiveWritable.class
        || type.getName().equals("org.apache.hadoop.io.ObjectWritable$NullInstance")
        || (type == ObjectWritable.class && !ReadSites.isObjectsValue(stack));
  }

  /** A configuration's class filter may refuse a class that it admitted before. */
  private static boolean isStillAllowed(Class<?> type) {
    try {
      CodecContext.current().checkClass(type, Object.class, null);
      return true;
    } catch (IOException refusal) {
      return false;
    }
  }

  /**
   * Whether the text has a character that no class name has. The search ends at the first byte that
   * is not ASCII, because Hadoop's decoder takes any byte for the rest of such a character.
   */
  private static boolean isProse(byte[] bytes, int start, int length) {
    for (int i = start; i < start + length && bytes[i] >= 0; i++) {
      byte each = bytes[i];
      if (each == ' ' || each == '/' || each == ':' || each == '\n') {
        return true;
      }
    }
    return false;
  }
}
