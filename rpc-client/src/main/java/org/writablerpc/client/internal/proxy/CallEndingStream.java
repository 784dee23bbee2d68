package org.writablerpc.client.internal.proxy;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A call's result stream, or one derived from it, whose terminal operation ends the call. An
 * operation such as {@code findFirst} does not tell its source that it wants no more, and few callers
 * think of closing the stream.
 *
 * <p>It is a dynamic proxy, so that it also covers the operations that later JDKs add. Items do not
 * pass through it.
 */
final class CallEndingStream implements InvocationHandler {
  private static final List<Class<?>> KINDS =
      List.of(Stream.class, IntStream.class, LongStream.class, DoubleStream.class);

  /** The operations that return no stream, and after which the caller may read on. */
  private static final Set<String> NOT_FINAL = Set.of("iterator", "spliterator", "isParallel");

  private final BaseStream<?, ?> stage;
  private final Stream<?> source;

  private CallEndingStream(BaseStream<?, ?> stage, Stream<?> source) {
    this.stage = stage;
    this.source = source;
  }

  /** Takes over a stream whose {@code close} ends the call. */
  static Object of(Stream<?> source) {
    // A pipeline of its own, so that ending the call runs none of the caller's close handlers.
    Stream<?> head =
        StreamSupport.stream(source.spliterator(), source.isParallel()).onClose(source::close);
    return new CallEndingStream(head, source).newProxy();
  }

  private Object newProxy() {
    Class<?>[] kind =
        KINDS.stream().filter(each -> each.isInstance(stage)).toArray(Class<?>[]::new);
    return Proxy.newProxyInstance(CallEndingStream.class.getClassLoader(), kind, this);
  }

  @Override
  public @Nullable Object invoke(
      Object proxy, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    if (method.getDeclaringClass() == Object.class) {
      return method.getName().equals("equals")
          ? proxy == requireNonNull(arguments)[0]
          : forward(method, arguments);
    } else if (BaseStream.class.isAssignableFrom(method.getReturnType())) {
      BaseStream<?, ?> next = (BaseStream<?, ?>) requireNonNull(forward(method, arguments));
      return next == stage ? proxy : new CallEndingStream(next, source).newProxy();
    } else if (NOT_FINAL.contains(method.getName())) {
      return forward(method, arguments);
    }
    try (source) {
      return forward(method, arguments);
    }
  }

  private @Nullable Object forward(Method method, @Nullable Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(stage, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
