package org.writablerpc.io.codec;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.io.ReflectionUtils;
import org.writablerpc.io.Writable;

/**
 * Carries what one method throws. Thread-safe.
 *
 * <p>The body has three values: the names of the exception's class and its superclasses, its
 * message, and its own bytes if it is a Writable. Its stack trace and causes never travel.
 */
public final class ExceptionCodec {
  /** Thrown as themselves though no method declares them. Their subclasses are not. */
  private static final List<Class<?>> COMMON = List.of(
      ArithmeticException.class,
      ArrayIndexOutOfBoundsException.class,
      ClassCastException.class,
      ConcurrentModificationException.class,
      DateTimeException.class,
      IllegalArgumentException.class,
      IllegalStateException.class,
      IndexOutOfBoundsException.class,
      NoSuchElementException.class,
      NullPointerException.class,
      NumberFormatException.class,
      SecurityException.class,
      StringIndexOutOfBoundsException.class,
      UncheckedIOException.class,
      UnsupportedOperationException.class);

  private final List<Class<?>> declared;
  private final BodyCodec body;
  private final AllowList allowList;
  private final int maxDepth;
  private final MissingClasses missing = new MissingClasses();

  ExceptionCodec(List<Class<?>> declared, BodyCodec body, AllowList allowList, int maxDepth) {
    this.declared = List.copyOf(declared);
    this.body = body;
    this.allowList = allowList;
    this.maxDepth = maxDepth;
  }

  /**
   * An exception, built again.
   *
   * @param exact false if its class is a declared superclass of the one that was thrown
   */
  public record Rebuilt(Throwable exception, boolean exact) {}

  /** Whether the method declares the exception's class, or a superclass. */
  public boolean declares(Throwable thrown) {
    return declared.stream().anyMatch(type -> type.isInstance(thrown));
  }

  /** Appends a body for the exception. */
  public void write(ByteSink out, Throwable thrown) throws IOException {
    List<String> lineage = new ArrayList<>();
    for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
      lineage.add(type.getName());
    }
    byte[] fields = null;
    if (thrown instanceof Writable writable) {
      ByteSink own = new ByteSink(64);
      own.limit(out.limit());
      writable.write(own);
      fields = own.toByteArray();
    }
    body.write(
        out, new @Nullable Object[] {lineage.toArray(String[]::new), thrown.getMessage(), fields});
  }

  /** Reads a body. Returns null if the exception may not, or cannot, be thrown here. */
  public @Nullable Rebuilt read(byte[] bytes, int offset, int length, MemoryMeter meter)
      throws IOException {
    @Nullable Object[] values = body.read(bytes, offset, length, meter);
    if (!(values[0] instanceof String[] lineage) || lineage.length == 0 || lineage[0] == null) {
      throw new IOException("An exception's body names no class");
    }
    String message = (String) values[1];
    byte[] fields = (byte[]) values[2];

    Class<?> own = admitted(lineage[0]);
    if (own != null) {
      Throwable exception =
          ExceptionBuilder.build(own, message, blank -> fill(blank, fields, meter));
      if (exception != null) {
        return new Rebuilt(exception, true);
      }
    }
    Class<?> nearest = nearestDeclared(lineage);
    Throwable exception =
        nearest == null ? null : ExceptionBuilder.build(nearest, message, blank -> {});
    return exception == null ? null : new Rebuilt(exception, false);
  }

  /** Builds an exception of which no more is known. Null if it may not, or cannot, be thrown. */
  public @Nullable Throwable rebuild(String className, @Nullable String message)
      throws IOException {
    Class<?> type = admitted(className);
    return type == null ? null : ExceptionBuilder.build(type, message, blank -> {});
  }

  private @Nullable Class<?> admitted(String name) {
    Class<?> common = named(COMMON, name);
    if (common != null || declared.isEmpty()) {
      return common;
    }
    try {
      Class<?> type = missing.findUnlessMissed(name, allowList);
      if (type == null || declared.stream().noneMatch(each -> each.isAssignableFrom(type))) {
        return null;
      }
      if (!ClassNames.isJdk(type)) {
        allowList.check(type);
      }
      return type;
    } catch (IOException refused) {
      return null;
    }
  }

  private @Nullable Class<?> nearestDeclared(String[] lineage) {
    for (int i = 1; i < lineage.length; i++) {
      Class<?> type = named(declared, lineage[i]);
      if (type != null) {
        return type;
      }
    }
    return null;
  }

  private static @Nullable Class<?> named(List<Class<?>> types, String name) {
    return types.stream().filter(type -> type.getName().equals(name)).findAny().orElse(null);
  }

  private void fill(Throwable exception, byte @Nullable [] fields, MemoryMeter meter)
      throws IOException {
    if (fields == null || !(exception instanceof Writable writable)) {
      return;
    }
    String action = exception.getClass().getName() + ".readFields";
    ByteSource in = new ByteSource(fields, 0, fields.length);
    ReadScope scope = ReadScope.open(allowList, maxDepth, meter);
    try {
      ReflectionUtils.setConf(exception, allowList.conf());
      writable.readFields(in);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw UserCode.failure(action, e);
    } finally {
      scope.close();
    }
    if (in.remaining() > 0) {
      throw new IOException("%s read %d of the %d bytes that were written"
          .formatted(action, in.position(), fields.length));
    }
  }
}
