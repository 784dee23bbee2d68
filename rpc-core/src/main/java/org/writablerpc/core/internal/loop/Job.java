package org.writablerpc.core.internal.loop;

import org.jspecify.annotations.Nullable;

/** User code, which may block or throw. It runs between a loop's turns, or on a worker. */
public interface Job {
  /** Returns how jobs of this kind have behaved. */
  BlockingHistory history();

  /** Returns the source whose turn this job takes. */
  JobSource source();

  /**
   * Runs the user code.
   *
   * @param now the loop's time
   * @return a task for the loop to run next, if there is one
   */
  @Nullable
  Runnable work(long now);
}
