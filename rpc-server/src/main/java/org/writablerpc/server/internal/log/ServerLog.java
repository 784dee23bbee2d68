package org.writablerpc.server.internal.log;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.Printable;
import org.writablerpc.core.internal.tls.TlsContext;

/** All that a server logs. Each kind of line has a limited rate, so no peer can flood the log. */
public final class ServerLog {
  /** Users configure the log by the name of the class that they know. */
  private static final Logger log = LoggerFactory.getLogger("org.writablerpc.server.RpcServer");

  /** An exception that is kept from callers gets an entry at least this often, whatever the rate. */
  private static final long LONGEST_SHARED_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** By method and class of exception. The application's code bounds their number, not its peers. */
  private final Map<String, LatestEntry> withheld = new ConcurrentHashMap<>();

  private final Rate handlerLines = new Rate();
  private final Rate connectionLines = new Rate();

  public void handlerFailed(Object method, String peer, Throwable thrown) {
    long skipped = handlerLines.admit();
    if (skipped >= 0) {
      logUndeclared(method, peer, note(skipped), thrown);
    }
  }

  /**
   * Logs an exception whose message the caller is not given, and returns the id of its entry. Past
   * the rate, that is the latest entry for the same method and class, so every id is in the log.
   */
  public String withheld(Object method, String peer, Throwable thrown) {
    LatestEntry latest = withheld.computeIfAbsent(
        method + " " + thrown.getClass().getName(), key -> new LatestEntry());
    long skipped = handlerLines.admit();
    synchronized (latest) {
      long now = System.nanoTime();
      if (skipped >= 0 || latest.id.isEmpty() || now - latest.at > LONGEST_SHARED_NANOS) {
        latest.id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        latest.at = now;
        logUndeclared(method, peer, ", id " + latest.id + note(Math.max(skipped, 0)), thrown);
        return latest.id;
      }
      return latest.id + ", which it shares with others like it";
    }
  }

  private static void logUndeclared(Object method, String peer, String rest, Throwable thrown) {
    log.warn(
        "{} threw an undeclared exception for {}{}",
        method,
        peer,
        rest,
        LoggedException.of(thrown));
  }

  public void callFailed(String peer, Throwable thrown) {
    long skipped = handlerLines.admit();
    if (skipped >= 0) {
      log.warn("Could not serve a call from {}{}", peer, note(skipped), LoggedException.of(thrown));
    }
  }

  public void authenticatorFailed(String peer, Throwable thrown) {
    long skipped = connectionLines.admit();
    if (skipped >= 0) {
      log.warn(
          "The authenticator threw for {}{}",
          peer,
          note(skipped),
          LoggedException.withoutMessages(thrown));
    }
  }

  /** A connection that merely broke is nothing to report. */
  public void connectionFailed(String peer, Throwable cause) {
    Failure tls = TlsContext.explain(cause);
    if (tls != null) {
      dropped(peer, tls.reason());
    } else if (cause instanceof ProtocolException
        || cause instanceof EOFException
        || cause instanceof SocketTimeoutException) {
      dropped(peer, String.valueOf(cause.getMessage()));
    } else if (!(cause instanceof IOException)) {
      dropped(peer, cause.toString());
    }
  }

  public void dropped(String peer, String reason) {
    long skipped = connectionLines.admit();
    if (skipped >= 0) {
      log.warn("Closed the connection from {}: {}{}", peer, Printable.of(reason), note(skipped));
    }
  }

  public void cannotWithdraw(Throwable cause) {
    log.warn("Could not withdraw the server's announcement: {}", cause.toString());
  }

  public void cannotAccept(Throwable cause) {
    long skipped = connectionLines.admit();
    if (skipped >= 0) {
      log.warn("Cannot accept connections: {}{}", cause.toString(), note(skipped));
    }
  }

  private static String note(long skipped) {
    return skipped == 0 ? "" : " (and " + skipped + " lines like this were left out)";
  }

  /** Guarded by itself. */
  private static final class LatestEntry {
    String id = "";
    long at;
  }

  /** Lets a burst of lines through, and then one a second. */
  private static final class Rate {
    private static final long GAP_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long BURST_NANOS = 10 * GAP_NANOS;

    @GuardedBy("this")
    private long paidUntil = System.nanoTime();

    @GuardedBy("this")
    private long skipped;

    /** Returns -1 to leave this line out, else how many were left out since the last. */
    synchronized long admit() {
      long now = System.nanoTime();
      long debt = Math.max(0, paidUntil - now) + GAP_NANOS;
      if (debt > BURST_NANOS) {
        skipped++;
        return -1;
      }
      paidUntil = now + debt;
      long before = skipped;
      skipped = 0;
      return before;
    }
  }
}
