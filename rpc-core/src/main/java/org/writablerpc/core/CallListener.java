package org.writablerpc.core;

import java.lang.reflect.Method;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Is told how calls end, on a client or on a server. Unlike an {@link Interceptor} it cannot change
 * a call, and it also hears of refusals and retries. Give one to either builder for all calls, or
 * to {@link Invocation#addListener} for one.
 *
 * <p>It may be called from any thread and from several at once, and may block. What it throws is
 * logged, and changes nothing.
 */
@FunctionalInterface
public interface CallListener {
  /**
   * Called once for each call. On a server the status is the one that the caller is sent, or says
   * why the caller stopped waiting. On a client it is that of what the caller gets, and a stream
   * ends when its reader has reached the end, closed it or dropped it.
   */
  void onEnd(Event end);

  /** Called on a client when an attempt has failed and the call is sent again. */
  default void onRetry(Event failedAttempt) {}

  /** What happened to a call. */
  interface Event {
    /** The protocol's name on the wire. It is empty if {@link #method} is null. */
    String protocolName();

    /** The interface method. It is null for a call that a server lacks, or had no room to read. */
    @Nullable
    Method method();

    /** Whether this is the server's side of the call. */
    boolean isServerSide();

    /** Why the call failed, or null if it succeeded. A handler's exception is an application error. */
    @Nullable
    Status status();

    /** What the handler threw or the caller gets, if there is such an exception. */
    @Nullable
    Throwable exception();

    /** The time since the call was made, or on a server since it arrived. */
    Duration elapsed();
  }
}
