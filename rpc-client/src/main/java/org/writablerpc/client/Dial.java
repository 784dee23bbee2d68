package org.writablerpc.client;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.loop.NettyChannels;
import org.writablerpc.core.internal.tls.TlsContext;
import org.writablerpc.core.internal.tls.TlsContexts;
import org.writablerpc.core.internal.call.Failure;

/**
 * One attempt to connect: looks up the name and the certificates off the loop, then tries each
 * address. For the loop's owner. Unless it is cancelled, it either starts one connection or reports
 * one failure, and never within {@link #start}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Netty's futures, whose outcome a listener gets.
final class Dial {
  private final Endpoint endpoint;
  private final Client client;
  private final Loop loop;
  private final SocketAddress address;
  private final long timeoutNanos;
  private final Queue<SocketAddress> candidates = new ArrayDeque<>();
  private @Nullable TlsContext tls;
  private @Nullable Future<?> timer;
  private @Nullable Channel channel;
  private long deadline;
  private boolean over;

  Dial(Endpoint endpoint, SocketAddress address) {
    this.endpoint = endpoint;
    this.client = endpoint.pool.client;
    this.loop = client.loop;
    this.address = address;
    this.timeoutNanos = client.settings.limits().handshakeNanos();
  }

  void start(long delayNanos) {
    setTimer(this::begin, delayNanos);
  }

  void cancel() {
    over = true;
    dropCandidate();
  }

  private void begin() {
    deadline = loop.now() + timeoutNanos;
    setTimer(() -> fail(timeout("the name lookup")), timeoutNanos);
    client.loops.runBlocking(this::prepare);
  }

  private void prepare() {
    try {
      List<SocketAddress> found = lookUp();
      TlsContexts contexts = client.settings.tls();
      TlsContext context = contexts == null ? null : contexts.current();
      loop.execute(() -> tryAll(found, context));
    } catch (UnknownHostException | RuntimeException e) {
      loop.execute(() -> fail(e));
    }
  }

  private List<SocketAddress> lookUp() throws UnknownHostException {
    if (address instanceof InetSocketAddress named && !client.servers.isFinal(named)) {
      try {
        return DnsResolver.lookUp(named);
      } catch (UnknownHostException e) {
        // An address that came with an answer is better than none while the name service is away.
        if (named.isUnresolved()) {
          throw e;
        }
      }
    }
    return List.of(address);
  }

  private void tryAll(List<SocketAddress> addresses, @Nullable TlsContext context) {
    if (over) {
      return;
    }
    if (endpoint.pool.token != null && !addresses.stream().allMatch(client.settings::mayGetToken)) {
      report(Failure.neverRan(Status.UNAUTHENTICATED, ClientSettings.TOKEN_IN_THE_CLEAR));
      return;
    }
    tls = context;
    candidates.addAll(addresses);
    tryNext();
  }

  private void tryNext() {
    // Each address gets an equal part of the time, so that one that drops packets hides no other.
    setTimer(() -> onFailed(timeout("connecting")), (deadline - loop.now()) / candidates.size());
    SocketAddress target = candidates.remove();
    try {
      Channel attempt = NettyChannels.newChannel(target);
      channel = attempt;
      attempt.config().setConnectTimeoutMillis(0).setAutoRead(false);
      loop.register(attempt);
      attempt.connect(NettyChannels.toChannelAddress(target)).addListener(done -> {
        if (channel == attempt && done.isSuccess()) {
          channel = null;
          cancel();
          onConnected(attempt);
        } else if (channel == attempt) {
          onFailed(done.cause());
        }
      });
    } catch (RuntimeException noDescriptors) {
      onFailed(noDescriptors);
    }
  }

  private void onConnected(Channel connected) {
    ClientConnection connection = new ClientConnection(endpoint, connected);
    try {
      if (tls == null) {
        connection.greet();
      } else {
        InetSocketAddress peer = address instanceof InetSocketAddress inet
            ? inet
            : InetSocketAddress.createUnresolved("localhost", 0);
        tls.connect(connected, peer, client.loops::runBlocking).addListener(done -> {
          if (done.isSuccess()) {
            connection.greet();
          } else {
            connection.link.close(done.cause());
          }
        });
      }
      connection.link.pauseReading(false);
    } catch (RuntimeException e) {
      connection.link.close(e);
    }
  }

  private void onFailed(Throwable cause) {
    dropCandidate();
    if (candidates.isEmpty()) {
      fail(cause);
    } else {
      tryNext();
    }
  }

  private void fail(Throwable cause) {
    String reason = "cannot connect: " + ClientConnection.describe(cause);
    report(new Failure(Status.UNAVAILABLE, false, reason, cause));
  }

  private void report(Failure failure) {
    if (!over) {
      cancel();
      endpoint.onConnectFailed(failure, false);
    }
  }

  private void dropCandidate() {
    if (timer != null) {
      timer.cancel(false);
    }
    Channel dropped = channel;
    channel = null;
    if (dropped != null) {
      dropped.close();
    }
  }

  private void setTimer(Runnable task, long delayNanos) {
    dropCandidate();
    timer = loop.schedule(task, delayNanos);
  }

  private SocketTimeoutException timeout(String what) {
    return new SocketTimeoutException(
        what + " took over " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms");
  }
}
