package org.writablerpc.core;

import java.net.SocketAddress;
import java.security.Principal;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.scope.CallScope;

/**
 * The call that a handler is serving. Thread-safe, and still usable after the handler has returned.
 *
 * <p>Calls that the handler makes on its own thread get no more time than this call has left, and
 * are cancelled with it, unless it makes them inside {@link #detached}.
 */
public final class RpcContext {
  private final CallScope call;

  private RpcContext(CallScope call) {
    this.call = call;
  }

  /**
   * The call that this thread is serving. An asynchronous handler takes it before it returns.
   *
   * @throws IllegalStateException outside a handler or a server's interceptor
   */
  public static RpcContext current() {
    CallScope call = CallScope.current();
    if (call == null) {
      throw new IllegalStateException("This thread is serving no call; take RpcContext.current()"
          + " in the handler and pass it to code that runs elsewhere or detached");
    }
    return new RpcContext(call);
  }

  /** Runs an action now, on this thread, as if no call were being served. */
  public static void detached(Runnable action) {
    CallScope call = CallScope.swap(null);
    try {
      action.run();
    } finally {
      CallScope.swap(call);
    }
  }

  /** The caller's address. */
  public SocketAddress remoteAddress() {
    return call.remoteAddress();
  }

  /** Who the caller is: by its token, else by its certificate. Empty if the server asks neither. */
  public Optional<Principal> principal() {
    return Optional.ofNullable(call.principal());
  }

  /** The value of a header, or null if the call has none of that name. Case matters. */
  public @Nullable String header(String name) {
    return call.headers().get(name);
  }

  /** When the caller stops waiting, by this machine's clock. */
  public Instant deadline() {
    return Instant.now().plusNanos(call.nanosLeft());
  }

  /** Whether the caller has stopped waiting: it timed out, cancelled or lost its connection. */
  public boolean isCancelled() {
    return call.isCancelled();
  }

  /**
   * Runs a listener once, on a background thread, if the call is cancelled before it is answered.
   * If it has been already, the listener runs now.
   */
  public void onCancel(Runnable listener) {
    call.onCancel(Objects.requireNonNull(listener, "listener"));
  }
}
