package org.writablerpc.server.internal.call;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.stream.Pump;

/**
 * What a handler has returned for one call. An interceptor may drop it, call the handler again or
 * fail the call while the handler runs, and each stream must be closed all the same. Thread-safe.
 */
final class ReturnedStreams {
  @GuardedBy("this")
  private final List<@Nullable Object> open = new ArrayList<>(1);

  @GuardedBy("this")
  private boolean closed;

  /** Runs user code, if the call is over. */
  void add(@Nullable Object result) {
    synchronized (this) {
      if (!closed) {
        open.add(result);
        return;
      }
    }
    Pump.discard(result, null);
  }

  /** Runs user code. */
  void close(@Nullable Throwable why) {
    List<@Nullable Object> results;
    synchronized (this) {
      closed = true;
      results = new ArrayList<>(open);
      open.clear();
    }
    results.forEach(result -> Pump.discard(result, why));
  }
}
