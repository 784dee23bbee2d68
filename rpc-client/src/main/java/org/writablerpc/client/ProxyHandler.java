package org.writablerpc.client;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.Headers;

/** A proxy, or a view of one: passes each call to its stub with this view's options. Immutable. */
final class ProxyHandler implements InvocationHandler {
  private static final Object[] NO_ARGUMENTS = {};

  private final Stubs stubs;

  /** Zero if the view sets none. */
  private final long timeoutNanos;

  private final Map<String, String> headers;

  ProxyHandler(Stubs stubs) {
    this(stubs, 0, Map.of());
  }

  private ProxyHandler(Stubs stubs, long timeoutNanos, Map<String, String> headers) {
    this.stubs = stubs;
    this.timeoutNanos = timeoutNanos;
    this.headers = headers;
  }

  static ProxyHandler of(Object proxy) {
    if (Proxy.isProxyClass(proxy.getClass())
        && Proxy.getInvocationHandler(proxy) instanceof ProxyHandler handler) {
      return handler;
    }
    throw new IllegalArgumentException(
        "A " + proxy.getClass().getName() + " is no proxy from RPC or RpcClient");
  }

  <T> T newProxy(Class<T> type) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
  }

  @SuppressWarnings("unchecked") // The new proxy has the same class as the old.
  <T> T newProxyLike(T proxy) {
    return (T) newProxy(proxy.getClass().getInterfaces()[0]);
  }

  ProxyHandler withTimeout(long nanos) {
    return new ProxyHandler(stubs, nanos, headers);
  }

  ProxyHandler withHeader(String name, String value) {
    return new ProxyHandler(stubs, timeoutNanos, Headers.with(headers, name, value));
  }

  void stop() {
    stubs.stop();
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    Stub stub = stubs.find(method);
    if (stub != null) {
      return stub.call(arguments, headers, timeoutNanos);
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> stubs.toString();
      case "close" -> {
        stop();
        yield null;
      }
      default -> throw new AssertionError("Neither local nor remote: " + method);
    };
  }
}
