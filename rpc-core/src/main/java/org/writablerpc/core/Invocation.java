package org.writablerpc.core;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call, as an {@link Interceptor} sees it. Thread-safe. */
public interface Invocation {
  /** The protocol's name on the wire. */
  String protocolName();

  /** The interface method that was called. */
  Method method();

  /** The arguments, in a list that cannot be changed. */
  List<@Nullable Object> arguments();

  /** Whether this is the server's side of the call. */
  boolean isServerSide();

  /** The value of a header, or null if the call has none of that name. */
  @Nullable
  String header(String name);

  /** The same call with a header set, for all that comes after this interceptor. */
  Invocation withHeader(String name, String value);

  /** Has a listener told how this call ends. If it has ended already, the listener is told now. */
  void addListener(CallListener listener);

  /** Runs the remaining interceptors and then the call. A failure is in the future, not thrown. */
  CompletableFuture<@Nullable Object> proceed();

  /**
   * Whether the call has by now passed the last interceptor. On a server, this tells an interceptor's
   * refusal from an {@link RpcException} that the handler threw.
   */
  boolean wasDispatched();
}
