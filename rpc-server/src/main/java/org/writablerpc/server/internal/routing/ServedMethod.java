package org.writablerpc.server.internal.routing;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.ReturnAdapter.Form;
import org.writablerpc.core.builtin.Catalog;
import org.writablerpc.core.builtin.Health;
import org.writablerpc.core.internal.call.InterceptorChain;
import org.writablerpc.core.internal.call.Target;
import org.writablerpc.core.internal.loop.BlockingHistory;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.transport.ServerMethodCodec;
import org.writablerpc.core.internal.transport.SizeHint;

/** One method of one implementation, and what the server has learnt of its time and its replies. */
public final class ServedMethod {
  public final RemoteMethod remote;
  public final Target target;
  public final ServerMethodCodec codec;
  public final boolean isBuiltIn;
  public final InterceptorChain interceptors;
  public final BlockingHistory history = new BlockingHistory();

  /** How the publishers and subscribers of its streams have behaved. */
  public final BlockingHistory callbackHistory = new BlockingHistory();

  public final SizeHint replySize = new SizeHint();

  private final Method method;
  private final Object implementation;

  ServedMethod(
      Protocol protocol,
      RemoteMethod remote,
      ServerMethodCodec codec,
      Object implementation,
      List<Interceptor> interceptors) {
    this.remote = remote;
    this.method = remote.method();
    this.implementation = implementation;
    this.target = new Target(protocol.name(), protocol.version(), remote.signature());
    this.codec = codec;
    this.isBuiltIn = protocol.type() == Health.class || protocol.type() == Catalog.class;
    this.interceptors =
        new InterceptorChain(List.copyOf(interceptors), protocol.name(), method, true);
    if (!method.trySetAccessible()) {
      throw new IllegalArgumentException(
          "%s is hidden from the server; add `opens %s;` to its module-info.java"
              .formatted(remote, method.getDeclaringClass().getPackageName()));
    }
  }

  /** Calls the handler, and returns its result in the library's form or throws what it throws. */
  public @Nullable Object invoke(@Nullable Object[] arguments) throws Throwable {
    try {
      Object declared = method.invoke(implementation, arguments);
      Object result = declared == null ? null : remote.adapter().unwrap(declared);
      if (result == null && remote.form() == Form.FUTURE) {
        throw new NullPointerException(remote + " returned null, not a future");
      }
      return result;
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
