package org.writablerpc.client.internal.call;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.CallObservers;

/**
 * A call as its caller made it.
 *
 * @param arguments with a stream, if there is one, in the library's form
 * @param observers null if nothing listens to the call
 */
@SuppressWarnings("ArrayRecordComponent") // It is the proxy's own array, and is never compared.
public record CallRequest(
    CallContext context,
    ClientMethod method,
    @Nullable Object[] arguments,
    Map<String, String> headers,
    CallDeadline deadline,
    @Nullable CallObservers observers) {
  CallRequest with(Map<String, String> newHeaders) {
    return new CallRequest(context, method, arguments, newHeaders, deadline, observers);
  }

  /** Returns the last argument, which is the stream of a method that takes one. */
  @Nullable
  Object upload() {
    return arguments[arguments.length - 1];
  }
}
