package org.writablerpc.client;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.writablerpc.core.internal.nativewire.NativeWire;
import org.writablerpc.core.internal.transport.ConnectionCodec;
import org.writablerpc.core.internal.transport.ExtraWire;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.transport.WireFormat;
import org.writablerpc.core.spi.Wire;

/** The native wire for a server that, like one on Hadoop's wire, sends neither PING nor PONG. */
final class WireWithoutPings {
  private WireWithoutPings() {}

  static Wire create() {
    return new ExtraWire(proxy(WireFormat.class, (self, method, args) -> {
      if (method.getName().equals("equals")) {
        return self == args[0];
      }
      Object result = method.invoke(NativeWire.INSTANCE, args);
      return result instanceof ConnectionCodec.Server codec ? withoutPings(codec) : result;
    })) {};
  }

  private static ConnectionCodec.Server withoutPings(ConnectionCodec.Server codec) {
    return proxy(ConnectionCodec.Server.class, (self, method, args) -> {
      boolean ping = method.getName().equals("controlFrame")
          && (args[0] == FrameType.PING || args[0] == FrameType.PONG);
      return ping ? null : method.invoke(codec, args);
    });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
