package org.writablerpc.core.internal.transport;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.Loop;

/**
 * The calls that await their end, by id, and the one timer that ends them when they are late.
 *
 * <p>Accessed only on the event loop. Replies, deadlines and closing therefore never overlap, and
 * whichever removes a call is the one to end it. The timer is not moved when a call ends: nearly
 * all calls end early, so it is far cheaper to look through the table when the timer does fire.
 */
public final class OpenCalls<T extends OpenCalls.Call> {
  /** Sweeps keep this far apart for each call in the table, which bounds their share of the CPU. */
  private static final long SWEEP_GAP_NANOS_PER_CALL = 500;

  /** What the table needs of a call. */
  public interface Call {
    /** The deadline, in the loop's time. */
    long deadline();

    /** Ends the call, which must remove it from the table. */
    void expire();
  }

  private final Loop loop;
  private final Runnable sweep = this::sweep;
  private final IdTable<T> calls = new IdTable<>();
  private @Nullable Future<?> timer;
  private long timerAt = Long.MAX_VALUE;
  private long earliestSweep;

  public OpenCalls(Loop loop) {
    this.loop = loop;
  }

  public boolean isEmpty() {
    return calls.isEmpty();
  }

  /** Any thread may ask, and another than the owner gets a recent figure. */
  public int size() {
    return calls.size();
  }

  public @Nullable T get(int id) {
    return calls.get(id);
  }

  /** Adds a call under an id that is not in use. */
  public void add(int id, T call) {
    assert loop.isOwner();
    calls.put(id, call);

    sweepBy(call.deadline());
  }

  public void remove(int id) {
    assert loop.isOwner();
    calls.remove(id);
  }

  /** A copy, so that calls can be ended while going through it. */
  public List<T> snapshot() {
    return new ArrayList<>(calls.values());
  }

  /** Stops the timer until a call is added. */
  public void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
    timerAt = Long.MAX_VALUE;
  }

  private void sweepBy(long deadline) {
    long at = Math.max(deadline, earliestSweep);
    if (at < timerAt) {
      Future<?> later = timer;
      timer = loop.schedule(sweep, at - loop.now());
      timerAt = at;
      if (later != null) {
        later.cancel(false);
      }
    }
  }

  private void sweep() {
    timer = null;
    timerAt = Long.MAX_VALUE;
    long now = loop.now();
    long next = Long.MAX_VALUE;
    List<T> late = new ArrayList<>();
    for (T call : calls.values()) {
      if (call.deadline() <= now) {
        late.add(call);
      } else {
        next = Math.min(next, call.deadline());
      }
    }
    earliestSweep = now + calls.size() * SWEEP_GAP_NANOS_PER_CALL;
    sweepBy(next);
    late.forEach(Call::expire);
  }
}
