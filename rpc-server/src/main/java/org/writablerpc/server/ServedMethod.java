package org.writablerpc.server;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.builtin.Catalog;
import org.writablerpc.core.builtin.Health;
import org.writablerpc.core.internal.loop.BlockingHistory;
import org.writablerpc.core.internal.call.InterceptorChain;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.transport.ServerMethodCodec;
import org.writablerpc.core.internal.transport.SizeHint;
import org.writablerpc.core.internal.call.Target;

/** One method of one implementation, and what the server has learnt of its time and its replies. */
final class ServedMethod {
  final RemoteMethod remote;
  final Target target;
  final ServerMethodCodec spelling;
  final boolean isBuiltIn;
  final InterceptorChain interceptors;
  final BlockingHistory habit = new BlockingHistory();

  /** Of the publishers and subscribers that its streams signal. */
  final BlockingHistory signalHabit = new BlockingHistory();

  final SizeHint replySize = new SizeHint();

  private final Method method;
  private final Object implementation;

  ServedMethod(
      Protocol protocol,
      RemoteMethod remote,
      ServerMethodCodec spelling,
      Object implementation,
      List<Interceptor> interceptors) {
    this.remote = remote;
    this.method = remote.method();
    this.implementation = implementation;
    this.target = new Target(protocol.name(), protocol.version(), remote.signature());
    this.spelling = spelling;
    this.isBuiltIn = protocol.type() == Health.class || protocol.type() == Catalog.class;
    this.interceptors =
        new InterceptorChain(List.copyOf(interceptors), protocol.name(), method, true);
    if (!method.trySetAccessible()) {
      throw new IllegalArgumentException(
          "%s is hidden from the server; add `opens %s;` to its module-info.java"
              .formatted(remote, method.getDeclaringClass().getPackageName()));
    }
  }

  /** Calls the handler, and throws what it throws. */
  @Nullable
  Object invoke(@Nullable Object[] arguments) throws Throwable {
    try {
      Object result = method.invoke(implementation, arguments);
      if (result == null && remote.isAsync()) {
        throw new NullPointerException(remote + " returned null, not a future");
      }
      return result;
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
