package org.writablerpc.core.internal.loop;

import org.jspecify.annotations.Nullable;

/** A job that has nothing to hand back to the loop. */
public record CallbackJob(BlockingHistory history, JobSource source, Runnable userCode)
    implements Job {
  /** Queues the job. Any thread may call this. */
  public void submitTo(Loop loop) {
    loop.execute(() -> loop.submit(this));
  }

  @Override
  public @Nullable Runnable work(long now) {
    userCode.run();
    return null;
  }
}
