package org.writablerpc.client;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.Waiter;

/** A call whose caller waits for it, and then decodes the result itself. */
final class BlockingCall extends ClientCall {
  private final Waiter waiter;

  BlockingCall(Stub stub, @Nullable Object[] arguments, Map<String, String> headers, Terms terms)
      throws Exception {
    super(stub, arguments, headers, terms);
    waiter = new Waiter(stub.spin);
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
