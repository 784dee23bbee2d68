package org.writablerpc.client.internal.balance;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the servers that are ready. Accessed only on the event loop.
 *
 * <p>They take turns, so similar servers get equal shares. A server loses turns only on clear
 * evidence, since calls differ in cost: when it refuses calls, when even its quickest recent result
 * took half as long again as the best server's average, or when calls pile up on it. It still gets
 * a few, which show when it recovers.
 */
final class Balancer {
  /** Scheduling alone makes one reply this much later than another. */
  private static final long NOISE_NANOS = 500_000;

  private static final double CLEARLY_SLOWER = 1.5;

  /** Even with few calls, a server that has recovered is found within this time. */
  private static final long LONGEST_WITHOUT_CALL_NANOS = 2_000_000_000;

  // Calls have piled up at three times the fewest, plus what a small burst may leave by chance.
  private static final int PILE_FACTOR = 3;
  private static final int PILE_ALLOWANCE = 8;

  private final List<Endpoint> ready = new ArrayList<>();
  private int turn;

  // What each is measured against, found anew at the start of each round.
  private double bestWillingness;
  private long bestAverage;
  private int fewestOpen;

  int size() {
    return ready.size();
  }

  void add(Endpoint endpoint) {
    ready.add(endpoint);
    measure();
  }

  void remove(Endpoint endpoint) {
    ready.remove(endpoint);
    measure();
  }

  /** Null if none is ready but those that are avoided. */
  @Nullable
  Endpoint choose(List<Endpoint> avoided, long now) {
    if (avoided.isEmpty() ? ready.isEmpty() : avoided.containsAll(ready)) {
      return null;
    }
    if (ready.size() == 1) {
      return ready.get(0);
    }
    // Ends, since every candidate earns something on each pass.
    while (true) {
      if (++turn >= ready.size()) {
        turn = 0;
        measure();
      }
      Endpoint candidate = ready.get(turn);
      if (!avoided.contains(candidate) && takesTurn(candidate, now)) {
        return candidate;
      }
    }
  }

  private void measure() {
    bestWillingness = 0;
    bestAverage = Long.MAX_VALUE;
    for (Endpoint endpoint : ready) {
      bestWillingness = Math.max(bestWillingness, endpoint.stats.willingness());
      if (endpoint.stats.isSound()) {
        bestAverage = Math.min(bestAverage, endpoint.stats.averageNanos());
      }
    }
    // A failing server has few calls open, and so has one that is spared. Neither is an example.
    fewestOpen = Integer.MAX_VALUE;
    for (Endpoint endpoint : ready) {
      if (endpoint.stats.isSound() && shareBySpeed(endpoint.stats) == 1) {
        fewestOpen = Math.min(fewestOpen, endpoint.openCalls());
      }
    }
  }

  private boolean takesTurn(Endpoint candidate, long now) {
    EndpointStats stats = candidate.stats;
    boolean piledUp = candidate.openCalls() > (long) PILE_FACTOR * fewestOpen + PILE_ALLOWANCE;
    double share = piledUp ? 0 : shareBySpeed(stats) * stats.willingness() / bestWillingness;
    stats.credit += Math.max(share, EndpointStats.LEAST_SHARE);
    if (stats.credit < 1 && now - stats.chosenAt < LONGEST_WITHOUT_CALL_NANOS) {
      return false;
    }
    stats.credit = Math.max(0, stats.credit - 1);
    stats.chosenAt = Math.max(stats.chosenAt, now);
    return true;
  }

  /** Steep, so that a server that takes twice as long gets a sixteenth of its turns. */
  private double shareBySpeed(EndpointStats stats) {
    long quickest = stats.quickestNanos();
    if (quickest - NOISE_NANOS <= CLEARLY_SLOWER * (double) bestAverage) {
      return 1;
    }
    double ratio = (double) bestAverage / (double) quickest;
    return ratio * ratio * ratio * ratio;
  }
}
