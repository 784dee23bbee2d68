package org.writablerpc.client.internal.context;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.LoopGroup;

/** The loops that clients share, which exist only while some client is open. Thread-safe. */
public final class ClientLoops {
  public static final ClientLoops SHARED = new ClientLoops(null);

  private final @Nullable LongSupplier clock;

  @GuardedBy("this")
  private @Nullable LoopGroup group;

  @GuardedBy("this")
  private int users;

  /** A null clock means that of the system. */
  public ClientLoops(@Nullable LongSupplier clock) {
    this.clock = clock;
  }

  public synchronized LoopGroup acquire() {
    if (group == null) {
      group = LoopGroup.forClients(clock);
    }
    users++;
    return group;
  }

  /** Ends one use. After the last, it returns once the loops' descriptors are closed. */
  public void release() {
    LoopGroup unused;
    synchronized (this) {
      if (--users > 0) {
        return;
      }
      unused = Objects.requireNonNull(group);
      group = null;
    }
    unused.close().join();
  }
}
