package org.writablerpc.client.internal.context;

import java.net.SocketAddress;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.CallListener;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.internal.memory.Limits;
import org.writablerpc.core.internal.tls.TlsContexts;
import org.writablerpc.core.internal.transport.Addresses;

/** What a client's builder settled. */
public record ClientSettings(
    Limits limits,
    List<Interceptor> interceptors,
    List<CallListener> listeners,
    @Nullable TlsContexts tls,
    @Nullable Supplier<String> token,
    boolean allowPlaintext,
    long timeoutNanos,
    long maxReconnectDelayNanos,
    int maxAttempts) {

  public static final String TOKEN_IN_THE_CLEAR =
      "the token would leave this machine in the clear; add tls(...), or allowPlaintext()";

  /** Whether a token may be sent to this resolved address. */
  public boolean mayGetToken(SocketAddress address) {
    return tls != null || allowPlaintext || Addresses.isLocal(address);
  }
}
