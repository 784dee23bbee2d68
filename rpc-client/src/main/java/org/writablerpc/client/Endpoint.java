package org.writablerpc.client;

import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;

/**
 * One server's address, and the connection to it that takes new calls. For the loop's owner.
 *
 * <p>It connects only when there are calls, and rests longer after each failure in a row.
 */
final class Endpoint {
  private static final long FIRST_REST_NANOS = 2_000_000;

  /** Calls that have no other server wait out the rest, so for them it is short. */
  private static final long LONGEST_REST_FOR_WAITING_NANOS = 100_000_000;

  /** Whatever cut a connection may cut its successor too, and that must not fail waiting calls. */
  private static final int QUICK_REDIALS = 4;

  /** A blip must not fail calls that can go nowhere else; this many failures take half a second. */
  private static final int FAILURES_UNTIL_GONE = 10;

  // Connections that keep ending at once are made no faster than this.
  private static final long BRIEF_NANOS = 10_000_000;
  private static final int BRIEF_CONNECTIONS_UNTIL_REST = 4;

  final Pool pool;
  final String peer;
  final Pace pace = new Pace();

  private final SocketAddress address;

  /** Calls that may go only to the process that has seen them, with that process's id. */
  private final Map<ClientCall, Long> pinned = new LinkedHashMap<>();

  private @Nullable ClientConnection ready;
  private @Nullable Dial dial;
  private boolean connecting;
  private boolean retired;
  private long lastServerId;
  private long readyAt;
  private int briefInARow;
  private int quickRedialsLeft;
  private int failuresInARow;
  private long restNanos;
  private long failedAt;
  private long restedAt;

  Endpoint(Pool pool, SocketAddress address) {
    this.pool = pool;
    this.address = address;
    this.peer = pool.client.servers.describe(address);
  }

  boolean isReady() {
    return ready != null;
  }

  /** Whether it is being dialled, with no reason to think that this will fail. */
  boolean isExpected() {
    return connecting && failuresInARow == 0;
  }

  int openCalls() {
    return ready == null ? 0 : ready.openCalls();
  }

  boolean hasWaitingCalls() {
    return !pinned.isEmpty();
  }

  /** Sends a call. The endpoint must be ready. */
  void send(ClientCall call) {
    Objects.requireNonNull(ready).send(call);
  }

  /** Sends a call again, if the same server process can be reached. */
  void resend(ClientCall call, long serverId) {
    if (retired) {
      lose(call, "its server is no longer listed");
    } else if (ready == null) {
      pinned.put(call, serverId);
      connectSoon();
    } else if (ready.serverId() == serverId) {
      ready.send(call);
    } else {
      lose(call, "the server has restarted since");
    }
  }

  void recall(ClientCall call) {
    pinned.remove(call);
  }

  void connectIfRested(long now) {
    if (now >= restedAt) {
      connect(0);
    }
  }

  void connectSoon() {
    if (!connecting && ready == null) {
      long at = Math.min(restedAt, failedAt + jittered(LONGEST_REST_FOR_WAITING_NANOS));
      connect(at - pool.client.loop.now());
    }
  }

  private void connect(long delayNanos) {
    if (!connecting && ready == null && !retired) {
      dial = new Dial(this, address);
      dial.start(delayNanos);
      connecting = true;
    }
  }

  void onReady(ClientConnection connection) {
    dial = null;
    connecting = false;
    quickRedialsLeft = QUICK_REDIALS;
    failuresInARow = 0;
    restNanos = 0;
    if (retired) {
      connection.closeWhenDone();
      return;
    }
    ready = connection;
    readyAt = pool.client.loop.now();
    if (connection.serverId() != lastServerId) {
      lastServerId = connection.serverId();
      pace.reset();
    }
    takePinned().forEach(this::resend);
    pool.onReady(this);
  }

  /** {@code reached} says that something listens there, and the connection broke afterwards. */
  void onConnectFailed(Failure failure, boolean reached) {
    dial = null;
    connecting = false;
    boolean unavailable = failure.status() == Status.UNAVAILABLE;
    boolean quick = !(failure.cause() instanceof SocketTimeoutException);
    if (unavailable && quick && quickRedialsLeft > 0) {
      quickRedialsLeft--;
      connect(0);
      return;
    }
    failuresInARow++;
    rest(Math.max(2 * restNanos, FIRST_REST_NANOS));
    if (unavailable && (reached || failuresInARow < FAILURES_UNTIL_GONE)) {
      takePinned().forEach(this::resend);
    } else {
      takePinned().keySet().forEach(call -> lose(call, failure.reason()));
    }
    if (!retired) {
      pool.onConnectFailed(this, failure);
    }
  }

  /** A connection takes no more calls. */
  void onClosing(ClientConnection connection) {
    if (ready == connection) {
      ready = null;
      briefInARow = pool.client.loop.now() - readyAt < BRIEF_NANOS ? briefInARow + 1 : 0;
      if (briefInARow >= BRIEF_CONNECTIONS_UNTIL_REST) {
        rest(BRIEF_NANOS);
      }
      pool.onNotReady(this);
    }
  }

  private void rest(long nanos) {
    restNanos = Math.min(nanos, pool.client.settings.maxReconnectDelayNanos());
    failedAt = pool.client.loop.now();
    restedAt = failedAt + jittered(restNanos);
  }

  /** Takes no more calls, and closes once those that are open have ended. */
  void retire() {
    retired = true;
    if (dial != null) {
      dial.cancel();
    }
    takePinned().forEach(this::resend);
    ClientConnection last = ready;
    if (last != null) {
      onClosing(last);
      last.closeWhenDone();
    }
  }

  private void lose(ClientCall call, String why) {
    String reason = "the connection was lost, and " + why;
    pool.client.fail(call, new Failure(Status.UNAVAILABLE, true, reason, null));
  }

  private Map<ClientCall, Long> takePinned() {
    Map<ClientCall, Long> calls = new LinkedHashMap<>(pinned);
    pinned.clear();
    return calls;
  }

  private static long jittered(long nanos) {
    return nanos - ThreadLocalRandom.current().nextLong(nanos / 2 + 1);
  }
}
