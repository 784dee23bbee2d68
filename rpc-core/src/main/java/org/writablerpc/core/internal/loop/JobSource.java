package org.writablerpc.core.internal.loop;

/** One source of jobs. Sources take turns, so one with many jobs delays no other. */
public final class JobSource {
  final FairQueue.Line<Job> onLoop = new FairQueue.Line<>();
  final FairQueue.Line<Runnable> onWorkers = new FairQueue.Line<>();

  /** Creates a source that has no jobs. */
  public JobSource() {}
}
