package org.writablerpc.client.internal.call;

import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.DeduplicationKey;

/** Numbers one client's deduplicated calls. Accessed only on the event loop, unless a method says otherwise. */
final class DeduplicationKeys {
  /** The oldest comes first. A server may forget all calls before it. */
  private final Set<Long> open = new LinkedHashSet<>();

  private long newest;
  private volatile @Nullable UUID client;

  /** Makes the client's id ahead of its use, since gathering randomness may block. Any thread may call it. */
  synchronized void prepare() {
    if (client == null) {
      client = UUID.randomUUID();
    }
  }

  /** Returns the sequence number of a new call, which is never zero. */
  long next() {
    return ++newest;
  }

  void begin(long sequence) {
    open.add(sequence);
  }

  void end(long sequence) {
    open.remove(sequence);
  }

  /** Returns what lets a server recognize a call, which must be open. */
  DeduplicationKey keyOf(long sequence, boolean resent) {
    return new DeduplicationKey(
        Objects.requireNonNull(client), sequence, open.iterator().next(), newest, resent);
  }
}
