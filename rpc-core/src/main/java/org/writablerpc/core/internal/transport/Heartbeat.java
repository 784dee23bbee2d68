package org.writablerpc.core.internal.transport;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.Loop;

/**
 * Finds a peer that has gone silent. Accessed only on the event loop.
 *
 * <p>It ticks only while the connection is in use, so an idle one costs no CPU. It pings when it
 * has heard nothing for a quarter of the timeout, and also when it has said nothing, since the
 * peer's own ping may be stuck behind a long frame. The peer is dead when a ping has gone
 * unanswered for half the timeout: a pause of this process alone therefore blames nobody.
 */
final class Heartbeat {
  /** Times are noted only at ticks, so each is right to within a twentieth of the timeout. */
  private static final int TICKS_PER_TIMEOUT = 20;

  private static final long NEVER = -1;

  /** The connection. */
  interface Subject {
    /** Whether anything is expected of the peer. */
    boolean isBusy();

    void ping();

    void onSilent(long nanos);

    /** A tick has passed; after one that is {@code last}, none comes until there is traffic. */
    void onTick(boolean last);
  }

  private final Loop loop;
  private final long timeoutNanos;
  private final Subject subject;
  private @Nullable Future<?> tick;
  private boolean stopped;

  // Traffic only sets flags, so that it need not read the clock.
  private boolean heard;
  private boolean spoke;
  private long heardAt;
  private long spokeAt;
  private long pingedAt = NEVER;

  Heartbeat(Loop loop, long timeoutNanos, Subject subject) {
    this.loop = loop;
    this.timeoutNanos = timeoutNanos;
    this.subject = subject;
  }

  void heard() {
    heard = true;
    start();
  }

  void spoke() {
    spoke = true;
    start();
  }

  void stop() {
    stopped = true;
    if (tick != null) {
      tick.cancel(false);
    }
  }

  private void start() {
    if (tick == null && !stopped) {
      heardAt = loop.now();
      spokeAt = heardAt;
      pingedAt = NEVER;
      scheduleTick();
    }
  }

  private void scheduleTick() {
    tick = loop.schedule(this::tick, Math.max(timeoutNanos / TICKS_PER_TIMEOUT, 1_000_000));
  }

  private void tick() {
    long now = loop.now();
    boolean traffic = heard || spoke;
    if (heard) {
      heardAt = now;
      pingedAt = NEVER;
    }
    spokeAt = spoke ? now : spokeAt;
    heard = false;
    spoke = false;

    boolean busy = subject.isBusy();
    if (busy && pingedAt != NEVER && now - pingedAt >= timeoutNanos / 2) {
      subject.onSilent(now - heardAt);
      if (stopped) {
        return;
      }
      pingedAt = NEVER;
    }
    boolean unheard = pingedAt == NEVER && now - heardAt >= timeoutNanos / 4;
    if (busy && (unheard || now - spokeAt >= timeoutNanos / 4)) {
      pingedAt = pingedAt == NEVER ? now : pingedAt;
      subject.ping();
    }
    if (busy || traffic) {
      scheduleTick();
    } else {
      tick = null;
    }
    subject.onTick(tick == null);
  }
}
