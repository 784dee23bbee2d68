package org.writablerpc.core.stream;

import org.writablerpc.core.RpcException;
import org.writablerpc.core.limits.MemoryBudget;
import org.writablerpc.core.loop.Loop;
import org.writablerpc.core.wire.Failure;
import org.writablerpc.core.wire.FrameLimit;
import org.writablerpc.core.wire.OutgoingFrame;

/** What a stream needs of its call. For any thread, unless a method says otherwise. */
public interface Conduit {
  Loop loop();

  MemoryBudget.Account account();

  /** The largest frame that may be sent. Asked only once there is credit. */
  FrameLimit frameLimit();

  /** Gives a frame the call's id and queues it. On the loop, while the call is open. */
  void send(OutgoingFrame frame);

  /** Runs user code that signals a publisher or a subscriber, and usually returns soon. */
  void submit(Runnable signal);

  /** Runs user code on a thread of its own. */
  void spawn(Runnable work);

  /** The reader wants no more of the call's inflow. On the loop, while the call is open. */
  void onInflowCut();

  RpcException describe(Failure failure);
}
