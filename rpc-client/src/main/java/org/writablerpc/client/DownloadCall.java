package org.writablerpc.client;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.Waiter;
import org.writablerpc.core.internal.stream.InboundStream;
import org.writablerpc.core.internal.call.Failure;

/**
 * A call whose result is a stream. The caller gets a publisher at once, and a {@code Stream} when
 * the handler has returned one, so that the handler's own exception is thrown by the method.
 */
final class DownloadCall extends ClientCall {
  private static final long DROP_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final InboundStream inflow;

  /** Null if the caller does not wait. */
  private final @Nullable Waiter waiter;

  private @Nullable WeakReference<InboundStream.Reader> reader;
  private @Nullable Future<?> dropCheck;
  private volatile boolean opened;

  DownloadCall(Stub stub, @Nullable Object[] arguments, Map<String, String> headers, Terms terms)
      throws Exception {
    super(stub, arguments, headers, terms);
    inflow = Objects.requireNonNull(Objects.requireNonNull(streams).download);
    waiter = stub.returnsPublisher() ? null : new Waiter(stub.spin);
  }

  @Override
  Object make() throws Throwable {
    InboundStream.Reader held = inflow.newReader();
    reader = new WeakReference<>(held);
    if (waiter == null) {
      stub.client.loop.execute(this);
    } else {
      startAndAwait(waiter);
      if (!opened) {
        result();
        return Stream.empty();
      }
    }
    return held.view();
  }

  @Override
  void onOpened() {
    if (!opened) {
      opened = true;
      checkForDrop();
      signal();
    }
  }

  /** Looks from time to time, since a {@code Cleaner} would leave a thread after the last close. */
  private void checkForDrop() {
    if (Objects.requireNonNull(reader).refersTo(null)) {
      cancel("its stream was dropped without being closed");
    } else {
      dropCheck = stub.client.loop.schedule(this::checkForDrop, DROP_CHECK_NANOS);
    }
  }

  @Override
  void handOver() {
    if (dropCheck != null) {
      dropCheck.cancel(false);
    }
    releaseReply(); // The reader may never get as far as the end.
    inflow.end(this::outcome);
    signal();
  }

  private void signal() {
    if (waiter != null) {
      waiter.signal();
    }
  }

  private @Nullable Throwable outcome() {
    try {
      result();
      return null;
    } catch (Throwable t) {
      return t;
    }
  }

  /** A failure that comes through the stream is bound by no {@code throws} clause. */
  @Override
  Exception exception(Failure failed) {
    return opened ? rpcException(failed) : super.exception(failed);
  }
}
