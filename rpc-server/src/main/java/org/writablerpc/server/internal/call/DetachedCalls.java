package org.writablerpc.server.internal.call;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.writablerpc.core.internal.loop.Loop;

/**
 * The calls that run on after their connection was lost, because the client may come back for the
 * reply. Each is cancelled at its deadline, and a closing server waits for them. Accessed only on the event loop.
 */
public final class DetachedCalls {
  /** What this class needs of a call. */
  interface Call {
    long nanosLeft();

    void cancelHandler();
  }

  private final Loop loop;
  private final Runnable whenNone;
  private final Map<Call, Future<?>> timers = new HashMap<>();

  public DetachedCalls(Loop loop, Runnable whenNone) {
    this.loop = loop;
    this.whenNone = whenNone;
  }

  public boolean isEmpty() {
    return timers.isEmpty();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A call is added once, so none is replaced.
  void add(Call call) {
    assert loop.isOwner();
    timers.put(call, loop.schedule(() -> cancel(call), call.nanosLeft()));
  }

  /** Does nothing for a call that is not here. */
  void remove(Call call) {
    Future<?> timer = isEmpty() ? null : timers.remove(call);
    if (timer != null) {
      timer.cancel(false);
      if (isEmpty()) {
        whenNone.run();
      }
    }
  }

  public void cancelAll() {
    List.copyOf(timers.keySet()).forEach(this::cancel);
  }

  /** Cancels the handler, even of a call whose connection is not yet known to be lost. */
  void cancel(Call call) {
    call.cancelHandler();
    remove(call);
  }
}
