package org.writablerpc.server.internal.call;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;

/** Counts the failures that a server sends for what it never ran. Thread-safe. */
public final class Refusals {
  private final Map<Status, LongAdder> counts = new EnumMap<>(Status.class);

  public Refusals() {
    for (Status status : Status.values()) {
      counts.put(status, new LongAdder());
    }
  }

  public void count(Failure failure) {
    if (!failure.mayHaveRun()) {
      requireNonNull(counts.get(failure.status())).increment();
    }
  }

  public Map<Status, Long> snapshot() {
    Map<Status, Long> sums = new EnumMap<>(Status.class);
    counts.forEach((status, count) -> sums.put(status, count.sum()));
    return Collections.unmodifiableMap(sums);
  }
}
