package org.writablerpc.io;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.internal.classes.CodecContext;

/**
 * Process-wide aliases for classes, with which a file format of your own can survive a rename. The
 * built-in formats do not use them. Thread-safe.
 */
public final class WritableName {
  private static final Map<String, Class<?>> CLASSES = new ConcurrentHashMap<>();
  private static final Map<Class<?>, String> NAMES = new ConcurrentHashMap<>();

  static {
    setPresets();
  }

  private WritableName() {}

  @SuppressWarnings("deprecation") // Old files name UTF8.
  private static void setPresets() {
    setName(NullWritable.class, "null");
    setName(LongWritable.class, "long");
    setName(UTF8.class, "UTF8");
    setName(MD5Hash.class, "MD5Hash");
  }

  /** Makes {@code name} stand for {@code type}, for both reading and writing. */
  public static void setName(Class<?> type, String name) {
    addName(type, name);
    NAMES.put(type, name);
  }

  /** Makes {@code name} stand for {@code type}, for reading only. */
  public static void addName(Class<?> type, String name) {
    CLASSES.put(name, type);
  }

  /** Returns the alias of {@code type}, or else its class name. */
  public static String getName(Class<?> type) {
    return NAMES.getOrDefault(type, type.getName());
  }

  /** Returns the class with this alias or class name, without initializing it. */
  public static Class<?> getClass(String name, @Nullable Configuration conf) throws IOException {
    Class<?> type = CLASSES.get(name);
    return type != null ? type : CodecContext.current().loadClass(name, Object.class, conf);
  }
}
