package org.writablerpc.core;

import java.util.concurrent.CompletionStage;

/**
 * Code that runs around every call, on a client or on a server. The first one added is outermost.
 *
 * <p>It runs on the caller's thread or the handler's, and may block. For a blocking method, {@link
 * Invocation#proceed} blocks and returns a completed future, so one body serves both kinds. Where
 * the method returns a stream or a publisher, the future holds that, and an interceptor may wrap it.
 */
@FunctionalInterface
public interface Interceptor {
  /**
   * Handles a call, usually by returning {@code call.proceed()} or a stage derived from it.
   *
   * <p>A server's interceptor refuses a call by throwing an {@link RpcException} before it
   * proceeds; the caller gets that status, as a call that never ran. Any later exception, and any
   * other, counts as the handler's.
   */
  CompletionStage<?> intercept(Invocation call) throws Exception;
}
