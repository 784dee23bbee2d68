package org.writablerpc.client.internal.proxy;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.Headers;

/** A proxy, or a view of one: passes each call to its invoker with this view's options. Immutable. */
public final class ProxyHandler implements InvocationHandler {
  private static final Object[] NO_ARGUMENTS = {};

  private final ProxyMethods methods;

  /** Zero if the view sets none. */
  private final long timeoutNanos;

  private final Map<String, String> headers;

  public ProxyHandler(ProxyMethods methods) {
    this(methods, 0, Map.of());
  }

  private ProxyHandler(ProxyMethods methods, long timeoutNanos, Map<String, String> headers) {
    this.methods = methods;
    this.timeoutNanos = timeoutNanos;
    this.headers = headers;
  }

  public static ProxyHandler of(Object proxy) {
    if (Proxy.isProxyClass(proxy.getClass())
        && Proxy.getInvocationHandler(proxy) instanceof ProxyHandler handler) {
      return handler;
    }
    throw new IllegalArgumentException(
        "A " + proxy.getClass().getName() + " is no proxy from RPC or RpcClient");
  }

  public <T> T newProxy(Class<T> type) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
  }

  @SuppressWarnings("unchecked") // The new proxy has the same class as the old.
  public <T> T newProxyLike(T proxy) {
    return (T) newProxy(proxy.getClass().getInterfaces()[0]);
  }

  public ProxyHandler withTimeout(long nanos) {
    return new ProxyHandler(methods, nanos, headers);
  }

  public ProxyHandler withHeader(String name, String value) {
    return new ProxyHandler(methods, timeoutNanos, Headers.with(headers, name, value));
  }

  public void stop() {
    methods.stop();
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    MethodInvoker invoker = methods.find(method);
    if (invoker != null) {
      return invoker.invoke(arguments, headers, timeoutNanos);
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> methods.toString();
      case "close" -> {
        stop();
        yield null;
      }
      default -> throw new AssertionError("Neither local nor remote: " + method);
    };
  }
}
