package org.writablerpc.client.internal.call;

import org.jspecify.annotations.Nullable;

/** Makes the kind of call that hands over a result in its method's form. */
public final class Calls {
  private Calls() {}

  /** Does the slow work that a method's calls would else do on the event loop. */
  public static void prepare(CallContext context, ClientMethod method) {
    if (method.codec.isKeyed()) {
      context.keys.prepare();
    }
  }

  /** Makes a call that no interceptor or listener has a part in, and returns its result in its form. */
  public static @Nullable Object make(CallRequest request) throws Throwable {
    return encode(request).make();
  }

  static ClientCall encode(CallRequest request) throws Exception {
    return switch (request.method().remote.form()) {
      case VALUE -> new BlockingCall(request);
      case FUTURE -> new FutureCall(request);
      case STREAM, PUBLISHER -> new DownloadCall(request);
    };
  }
}
