package org.writablerpc.client.internal.connection;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.writablerpc.client.internal.context.ClientContext;
import org.writablerpc.core.internal.nativewire.Renewal;
import org.writablerpc.core.internal.transport.FramedConnection;
import org.writablerpc.core.internal.transport.Hello;

/**
 * Offers the server each new token while a connection has open streams, so that they outlive the
 * token that they began with. Accessed only on the event loop.
 */
final class TokenRenewal {
  /** Often enough for a token that is replaced only when it expires to arrive within the grace. */
  private static final long GAP_NANOS = Renewal.GRACE_NANOS / 4;

  private final ClientContext client;
  private final FramedConnection frames;
  private final Supplier<String> supplier;
  private final BooleanSupplier hasStreams;
  private String latest;

  /** Set from the start of a round until its end, so that the supplier is never asked twice at once. */
  private @Nullable Future<?> round;

  private boolean closed;

  TokenRenewal(
      ClientContext client, FramedConnection frames, String token, BooleanSupplier hasStreams) {
    this.client = client;
    this.frames = frames;
    this.supplier = requireNonNull(client.settings().token());
    this.latest = token;
    this.hasStreams = hasStreams;
  }

  /** Begins to ask the supplier, unless that is under way. */
  void start() {
    if (round == null && !closed) {
      round = client.loop().schedule(this::askIfNeeded, GAP_NANOS);
    }
  }

  private void askIfNeeded() {
    if (hasStreams.getAsBoolean()) {
      client.loops().runBlocking(() -> {
        String token = ask();
        client.loop().execute(() -> offer(token));
      });
    } else {
      round = null;
    }
  }

  private @Nullable String ask() {
    try {
      return supplier.get();
    } catch (Throwable unavailable) {
      return null; // It may work only on a caller's thread. The next call reports any real fault.
    }
  }

  private void offer(@Nullable String token) {
    round = null;
    if (!closed && token != null && !token.equals(latest) && Hello.fits(token)) {
      latest = token;
      frames.send(Renewal.write(token));
    }
    start();
  }

  void close() {
    closed = true;
    if (round != null) {
      round.cancel(false);
    }
  }
}
