package org.writablerpc.core.internal.stream;

import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves the items of a user's stream or publisher into an {@link OutboundStream}. */
public final class Pump {
  private Pump() {}

  /**
   * Starts, without running user code on this thread.
   *
   * @param source a {@link Stream} or a {@link Flow.Publisher}
   * @param onEnd called once, off the loop, when the source has been closed or cancelled; it gets
   *     what the source threw, or null
   */
  public static void start(
      Object source,
      OutboundStream outbound,
      StreamOwner owner,
      Consumer<@Nullable Throwable> onEnd) {
    if (source instanceof Stream<?> stream) {
      new StreamPump(stream, outbound, owner, onEnd).start();
    } else {
      new PublisherPump(outbound, owner, onEnd).start((Flow.Publisher<?>) source);
    }
  }

  /** Closes a source that may never have been started. Runs user code. */
  public static void discard(@Nullable Object source, @Nullable Throwable why) {
    try {
      if (source instanceof Stream<?> stream) {
        stream.close();
      }
    } catch (RuntimeException e) {
      if (why != null && why != e) {
        why.addSuppressed(e);
      }
    }
  }
}
