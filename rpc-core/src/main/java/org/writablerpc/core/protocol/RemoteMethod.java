package org.writablerpc.core.protocol;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Deduplicated;
import org.writablerpc.core.Idempotent;
import org.writablerpc.core.Timeout;
import org.writablerpc.core.limits.Limits;
import org.writablerpc.io.codec.BodyCodec;
import org.writablerpc.io.codec.ClassNames;
import org.writablerpc.io.codec.Codecs;
import org.writablerpc.io.codec.ExceptionCodec;
import org.writablerpc.io.codec.Types;

/** One method of a protocol, with all that a call needs to know about it. Immutable. */
public final class RemoteMethod {
  private final Class<?> protocol;
  private final Method method;
  private final String signature;
  private final List<Type> parameterTypes;
  private final Type resultType;
  private final boolean async;
  private final boolean declaresIoException;
  private final boolean idempotent;
  private final boolean deduplicated;
  private final long timeoutNanos;
  private final BodyCodec arguments;
  private final Class<?> resultClass;
  private final BodyCodec result;
  private final @Nullable Items upload;
  private final @Nullable Items download;
  private final ExceptionCodec exceptions;

  RemoteMethod(Class<?> protocol, Method method, Codecs codecs) {
    this.protocol = protocol;
    this.method = method;
    Method generic = method.isBridge() ? bridged(method.getDeclaringClass(), method) : method;
    generic = generic != null ? generic : method;

    List<Type> parameters = new ArrayList<>();
    for (Type parameter : generic.getGenericParameterTypes()) {
      parameters.add(Types.resolve(parameter, protocol));
    }
    Type returned = Types.resolve(generic.getGenericReturnType(), protocol);
    signature = signatureOf(method.getName(), parameters, returned);
    Class<?> returnedClass = Types.erase(returned);
    async = returnedClass == CompletableFuture.class || returnedClass == CompletionStage.class;
    parameterTypes = List.copyOf(parameters);
    resultType = async ? firstArgumentOf(returned) : returned;
    declaresIoException = List.of(method.getExceptionTypes()).contains(IOException.class);
    idempotent = method.isAnnotationPresent(Idempotent.class);
    deduplicated = !idempotent && method.isAnnotationPresent(Deduplicated.class);
    try {
      timeoutNanos = timeoutOf(generic, protocol);
      upload =
          parameters.isEmpty() ? null : Items.of(parameters.get(parameters.size() - 1), codecs);
      download = Items.of(returned, codecs);
      List<Type> whole = parameters.subList(0, parameters.size() - (upload == null ? 0 : 1));
      Type value = download != null ? void.class : resultType;
      checkStreams(whole, value);
      arguments = codecs.body(whole);
      resultClass = Types.erase(value);
      result = codecs.body(List.of(value));
      exceptions = codecs.exceptions(
          thrownBy(generic, protocol),
          Set.copyOf(
              List.of(protocol.getPackageName(), method.getDeclaringClass().getPackageName())));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(this + " cannot be called remotely: " + e.getMessage(), e);
    }
  }

  /** Returns the {@link #signature} of a method with these concrete types. */
  public static String signatureOf(String name, List<Type> parameters, Type returned) {
    StringJoiner names = new StringJoiner(",", name + "(", ")");
    for (Type parameter : parameters) {
      names.add(
          Items.isDeclaredBy(parameter)
              ? Items.WIRE_NAME
              : ClassNames.wireName(Types.erase(parameter)));
    }
    return names + (Items.isDeclaredBy(returned) ? ":" + Items.WIRE_NAME : "");
  }

  private void checkStreams(List<Type> wholeParameters, Type value) {
    if (wholeParameters.stream().anyMatch(Items::isDeclaredBy)) {
      throw new IllegalArgumentException("only its last parameter may be a Stream or a Publisher");
    }
    if (Items.isDeclaredBy(value)) {
      throw new IllegalArgumentException("a future cannot hold a stream; return a Flow.Publisher");
    }
    if (deduplicated && isStreaming()) {
      throw new IllegalArgumentException("a stream is not stored, so it cannot be @Deduplicated");
    }
  }

  /** A bridge method has lost its generic types; the method that it overrides still has them. */
  private static @Nullable Method bridged(Class<?> type, Method bridge) {
    for (Class<?> parent : type.getInterfaces()) {
      for (Method candidate : parent.getDeclaredMethods()) {
        if (!candidate.isBridge()
            && candidate.getName().equals(bridge.getName())
            && List.of(candidate.getParameterTypes()).equals(List.of(bridge.getParameterTypes()))) {
          return candidate;
        }
      }
      Method inherited = bridged(parent, bridge);
      if (inherited != null) {
        return inherited;
      }
    }
    return null;
  }

  private static List<Class<?>> thrownBy(Method method, Class<?> protocol) {
    List<Class<?>> classes = new ArrayList<>();
    for (Type thrown : method.getGenericExceptionTypes()) {
      classes.add(Types.erase(Types.resolve(thrown, protocol)));
    }
    return classes;
  }

  private static Type firstArgumentOf(Type type) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[0]
        : Object.class;
  }

  private static long timeoutOf(Method method, Class<?> protocol) {
    Timeout timeout = method.getAnnotation(Timeout.class);
    if (timeout == null) {
      timeout = method.getDeclaringClass().getAnnotation(Timeout.class);
    }
    if (timeout == null) {
      timeout = protocol.getAnnotation(Timeout.class);
    }
    if (timeout == null) {
      return 0;
    }
    long value = Limits.atLeast(1, timeout.value(), "@Timeout");
    return Math.min(timeout.unit().toNanos(value), Limits.FOREVER_NANOS);
  }

  public Method method() {
    return method;
  }

  /** Of two methods with one signature, whether this is the one that describes the handler. */
  public boolean overrides(RemoteMethod other) {
    if (method.isBridge() != other.method.isBridge()) {
      return other.method.isBridge();
    }
    Class<?> returned = method.getReturnType();
    return returned == other.method.getReturnType()
        ? other.method.getDeclaringClass().isAssignableFrom(method.getDeclaringClass())
        : other.method.getReturnType().isAssignableFrom(returned);
  }

  /** What the method is known by within its protocol, such as {@code add(long,long)}. */
  public String signature() {
    return signature;
  }

  /** Whether the other is an overload that has a box where this has its primitive, or the reverse. */
  public boolean differsOnlyInBoxes(RemoteMethod other) {
    return method.getName().equals(other.method.getName())
        && !signature.equals(other.signature)
        && Boxing.boxed(signature).equals(Boxing.boxed(other.signature));
  }

  /** The parameters' concrete types, a stream included. */
  public List<Type> parameterTypes() {
    return parameterTypes;
  }

  /** The concrete type that the method returns, or that its future holds. */
  public Type resultType() {
    return resultType;
  }

  /** Whether the method returns its result in a future. */
  public boolean isAsync() {
    return async;
  }

  public boolean declaresIoException() {
    return declaresIoException;
  }

  public boolean isIdempotent() {
    return idempotent;
  }

  public boolean isDeduplicated() {
    return deduplicated;
  }

  /** The time that {@code @Timeout} gives, or zero. */
  public long timeoutNanos() {
    return timeoutNanos;
  }

  /** The items of the last parameter, if it is a stream. */
  public @Nullable Items upload() {
    return upload;
  }

  /** The items of the result, if it is a stream. */
  public @Nullable Items download() {
    return download;
  }

  public boolean isStreaming() {
    return upload != null || download != null;
  }

  /** For the arguments other than an {@link #upload}. */
  public BodyCodec arguments() {
    return arguments;
  }

  /** For the result, which after a {@link #download} is void. */
  public BodyCodec result() {
    return result;
  }

  /** The class of what {@link #result} carries. */
  public Class<?> resultClass() {
    return resultClass;
  }

  public ExceptionCodec exceptions() {
    return exceptions;
  }

  /** A stack frame that names the method, for a failure that no caller's thread receives. */
  public StackTraceElement frame() {
    return new StackTraceElement(protocol.getName(), method.getName(), null, -1);
  }

  /** The name for messages, such as {@code Calculator.add}. */
  @Override
  public String toString() {
    return protocol.getSimpleName() + "." + method.getName();
  }
}
