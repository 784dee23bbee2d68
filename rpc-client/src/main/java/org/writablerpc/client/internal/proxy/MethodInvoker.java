package org.writablerpc.client.internal.proxy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.client.internal.call.CallContext;
import org.writablerpc.client.internal.call.CallDeadline;
import org.writablerpc.client.internal.call.Calls;
import org.writablerpc.client.internal.call.ClientMethod;
import org.writablerpc.client.internal.call.InterceptedCall;
import org.writablerpc.client.internal.context.ClientSettings;
import org.writablerpc.core.CallListener;
import org.writablerpc.core.ReturnAdapter.Form;
import org.writablerpc.core.internal.call.CallObservers;
import org.writablerpc.core.internal.call.InterceptorChain;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.method.StreamDescriptor;
import org.writablerpc.core.internal.stream.ItemPublisher;
import org.writablerpc.core.internal.transport.ClientMethodCodec;

/** One method of one proxy: takes a call through its return adapter and the interceptors. Thread-safe. */
final class MethodInvoker {
  private final Loop loop;
  private final RemoteMethod remote;
  private final ClientMethod method;
  private final InterceptorChain interceptors;
  private final List<CallListener> listeners;
  private final long timeoutNanos;

  MethodInvoker(
      CallContext context,
      String protocolName,
      RemoteMethod remote,
      ClientMethodCodec codec,
      BooleanSupplier stopped) {
    this.loop = context.client().loop();
    this.remote = remote;
    ClientSettings settings = context.client().settings();
    method = new ClientMethod(context, remote, codec, stopped);
    interceptors =
        new InterceptorChain(settings.interceptors(), protocolName, remote.method(), false);
    listeners = settings.listeners();
    long usual = remote.isStreaming() ? Limits.FOREVER_NANOS : settings.timeoutNanos();
    timeoutNanos = remote.timeoutNanos() > 0 ? remote.timeoutNanos() : usual;
    Calls.prepare(method);
  }

  /** Returns what the interface's method declares. A view's timeout is zero if it sets none. */
  @Nullable
  Object invoke(@Nullable Object[] arguments, Map<String, String> headers, long viewTimeoutNanos)
      throws Throwable {
    long nanos = viewTimeoutNanos > 0 ? viewTimeoutNanos : timeoutNanos;
    return remote.adapter().wrap(() -> start(arguments, headers, nanos));
  }

  /** Makes a call, and returns its result in the adapter's form. */
  @SuppressWarnings("FutureReturnValueIgnored") // The proxy returns it as the future that it is.
  private @Nullable Object start(
      @Nullable Object[] arguments, Map<String, String> headers, long nanos) throws Throwable {
    try {
      CallObservers observers = newObservers();
      CallDeadline deadline = CallDeadline.after(nanos, loop);
      @Nullable Object[] sent = unwrapUpload(arguments);
      Object result = observers == null
          ? Calls.make(method, sent, headers, deadline)
          : new InterceptedCall(method, sent, deadline, observers).run(interceptors, headers);
      return remote.form() == Form.STREAM && result instanceof Stream<?> items
          ? CallEndingStream.of(items)
          : result;
    } catch (Exception e) {
      return switch (remote.form()) {
        case FUTURE -> CompletableFuture.failedFuture(e);
        case PUBLISHER -> ItemPublisher.failed(e);
        case VALUE, STREAM -> throw e;
      };
    }
  }

  /** Returns null if there is no listener, and no interceptor that could add one. */
  private @Nullable CallObservers newObservers() {
    if (interceptors.isEmpty() && listeners.isEmpty()) {
      return null;
    }
    CallObservers observers = new CallObservers(listeners, false);
    observers.setMethod(interceptors.protocolName(), remote.method());
    return observers;
  }

  private @Nullable Object[] unwrapUpload(@Nullable Object[] arguments) {
    StreamDescriptor upload = remote.upload();
    int last = arguments.length - 1;
    if (upload == null || arguments[last] == null) {
      return arguments;
    }
    @Nullable Object[] unwrapped = arguments.clone();
    unwrapped[last] = upload.adapter().unwrap(arguments[last]);
    return unwrapped;
  }
}
