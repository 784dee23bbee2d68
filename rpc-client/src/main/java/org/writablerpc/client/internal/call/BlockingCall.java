package org.writablerpc.client.internal.call;

import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.Waiter;

/** A call whose caller waits for it, and then decodes the result itself. */
final class BlockingCall extends ClientCall {
  private final Waiter waiter;

  BlockingCall(CallRequest request) throws Exception {
    super(request);
    waiter = new Waiter(method.spin);
  }

  @Override
  @Nullable
  Object make() throws Throwable {
    startAndAwait(waiter);
    return result();
  }

  @Override
  void handOver() {
    waiter.signal();
  }
}
