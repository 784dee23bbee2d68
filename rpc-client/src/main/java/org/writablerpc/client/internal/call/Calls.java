package org.writablerpc.client.internal.call;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.CallObservers;

/** Makes the kind of call that hands over a result in its method's form. */
public final class Calls {
  private Calls() {}

  /** Does the slow work that a method's calls would else do on the event loop. */
  public static void prepare(ClientMethod method) {
    if (method.codec.isKeyed()) {
      method.context.keys.prepare();
    }
  }

  /** Makes a call that no interceptor or listener has a part in, and returns its result in its form. */
  public static @Nullable Object make(
      ClientMethod method,
      @Nullable Object[] arguments,
      Map<String, String> headers,
      CallDeadline deadline)
      throws Throwable {
    return encode(method, arguments, headers, deadline, null).make();
  }

  /** The observers are null if nothing listens to the call. */
  static ClientCall encode(
      ClientMethod method,
      @Nullable Object[] arguments,
      Map<String, String> headers,
      CallDeadline deadline,
      @Nullable CallObservers observers)
      throws Exception {
    return switch (method.remote.form()) {
      case VALUE -> new BlockingCall(method, arguments, headers, deadline, observers);
      case FUTURE -> new FutureCall(method, arguments, headers, deadline, observers);
      case STREAM, PUBLISHER -> new DownloadCall(method, arguments, headers, deadline, observers);
    };
  }
}
