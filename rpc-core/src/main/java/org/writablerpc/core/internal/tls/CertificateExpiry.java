package org.writablerpc.core.internal.tls;

import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.loop.Loop;

/**
 * Tells when the first certificate of a connection expires, on either side. TLS itself looks at the
 * dates only in a full handshake. Accessed only on the event loop.
 */
public final class CertificateExpiry {
  /** The wall clock can be set, and the loop's stands still while a machine is suspended. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  private final SSLSession session;
  private final Instant expiry;
  private @Nullable Future<?> timer;

  private CertificateExpiry(SSLSession session, Instant expiry) {
    this.session = session;
    this.expiry = expiry;
  }

  /** Returns null for a channel that has no TLS. Its handshake must be over. */
  public static @Nullable CertificateExpiry of(Channel channel) {
    SslHandler handler = channel.pipeline().get(SslHandler.class);
    if (handler == null) {
      return null;
    }
    SSLSession session = handler.engine().getSession();
    List<Instant> peers = endsOf(peerCertificates(session));
    // The peer's own always counts. Any other that had expired before the session began was not
    // needed, as a spare root is not.
    Instant began = Instant.ofEpochMilli(session.getCreationTime());
    Stream<Instant> others = Stream.concat(
            peers.stream(), endsOf(session.getLocalCertificates()).stream())
        .filter(end -> !end.isBefore(began));
    return Stream.concat(peers.stream().limit(1), others)
        .min(Comparator.naturalOrder())
        .map(end -> new CertificateExpiry(session, end))
        .orElse(null);
  }

  private static List<Instant> endsOf(Certificate @Nullable [] chain) {
    return Stream.ofNullable(chain)
        .flatMap(Stream::of)
        .filter(X509Certificate.class::isInstance)
        .map(certificate -> ((X509Certificate) certificate).getNotAfter().toInstant())
        .toList();
  }

  private static Certificate @Nullable [] peerCertificates(SSLSession session) {
    try {
      return session.getPeerCertificates();
    } catch (SSLPeerUnverifiedException none) {
      return null;
    }
  }

  /** Why the connection must end, for a message. */
  public String reason() {
    return "a certificate of the connection expired at " + expiry;
  }

  /**
   * Whether the time has come, as it may have for a resumed session. If so, none can resume it
   * again.
   */
  public boolean hasPassed() {
    boolean passed = Instant.now().isAfter(expiry);
    if (passed) {
      session.invalidate();
    }
    return passed;
  }

  /** Runs a task on the loop when the time has come, unless {@link #stop} is called first. */
  public void watch(Loop loop, Runnable task) {
    Duration left = Duration.between(Instant.now(), expiry).plusMillis(1);
    timer = loop.schedule(
        () -> {
          if (hasPassed()) {
            task.run();
          } else {
            watch(loop, task);
          }
        },
        (left.compareTo(LONGEST_WAIT) < 0 ? left : LONGEST_WAIT).toNanos());
  }

  public void stop() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
