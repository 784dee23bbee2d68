package org.writablerpc.core.internal.loop;

/** One source of jobs. Lanes take turns, so a lane with many jobs delays no other. */
public final class JobSource {
  final FairQueue.Line<Job> onLoop = new FairQueue.Line<>();
  final FairQueue.Line<Runnable> onWorkers = new FairQueue.Line<>();

  /** Makes an empty lane. */
  public JobSource() {}
}
