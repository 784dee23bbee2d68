package org.writablerpc.client.internal.balance;

import java.util.Arrays;

/** How well one server has lately answered, and its turns with the balancer. Accessed only on the event loop. */
public final class EndpointStats {
  /** No server gets fewer of its turns, so that its recovery shows. */
  static final double LEAST_SHARE = 0.01;

  /** Enough for one of them to be a cheap call, and few enough to show a change soon. */
  private static final int SAMPLES = 8;

  private final long[] recent = new long[SAMPLES];
  private int next;
  private long count;
  private long average;
  private long exceptionsInARow;
  private double willingness = 1;

  // The balancer keeps here the turns earned and not yet taken, and when the last was taken.
  double credit;

  long chosenAt;

  /** Notes how long a result took, or how long its caller waited in vain. */
  public void record(long nanos) {
    recent[next] = nanos;
    next = (next + 1) % SAMPLES;
    count++;
    average += (nanos - average) / Math.min(count, 4 * SAMPLES);
    exceptionsInARow = 0;
    onAccepted();
  }

  /** Notes a final failure. It is not timed, or a broken server would pass for a quick one. */
  public void onException() {
    exceptionsInARow++;
    onAccepted();
  }

  /** Notes a call that the server turned away, or whose connection was lost. */
  public void onRefused() {
    willingness = Math.max(willingness / 2, LEAST_SHARE);
  }

  private void onAccepted() {
    willingness = Math.min(willingness * 1.5 + 0.1, 1);
  }

  void reset() {
    Arrays.fill(recent, 0);
    count = 0;
    exceptionsInARow = 0;
    willingness = 1;
    credit = 0;
  }

  /** One for a server that takes its calls, and less the more it has lately refused. */
  double willingness() {
    return willingness;
  }

  /** Whether it has lately given results, so that others can be measured against it. */
  boolean isSound() {
    return willingness >= 0.5 && exceptionsInARow < SAMPLES;
  }

  /** The quickest of the last few results; zero until there have been that many. */
  long quickestNanos() {
    long quickest = Long.MAX_VALUE;
    for (long nanos : recent) {
      quickest = Math.min(quickest, nanos);
    }
    return quickest;
  }

  /** A moving average; the largest long until there have been a few results. */
  long averageNanos() {
    return count < SAMPLES ? Long.MAX_VALUE : average;
  }
}
