package org.writablerpc.client;

import io.netty.channel.Channel;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.tls.CertificateExpiry;
import org.writablerpc.core.internal.tls.TlsContext;
import org.writablerpc.core.internal.transport.ConnectionCodec;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.FrameArrays;
import org.writablerpc.core.internal.call.FrameLimit;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.nativewire.FrameWriter;
import org.writablerpc.core.internal.transport.Handshake;
import org.writablerpc.core.internal.transport.Hello;
import org.writablerpc.core.internal.transport.FramedConnection;
import org.writablerpc.core.internal.nativewire.Opening;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.core.internal.nativewire.Renewal;

/**
 * One connection to a server: sends calls and matches replies to them. For the loop's owner.
 *
 * <p>Invariant: a call has at most one attempt open, and each is detached from its call exactly
 * once, before the call ends or moves on.
 */
final class ClientConnection implements FramedConnection.Listener {
  final Endpoint endpoint;
  final FramedConnection link;

  private final Client client;
  private final Channel channel;
  private @Nullable TokenRenewal renewal;
  private @Nullable CertificateExpiry expiry;
  private @Nullable Hello server;
  private ConnectionCodec.@Nullable Client dialect;
  private @Nullable Failure refusal;

  /** The call that the refusal is for; negative if the connection itself was never accepted. */
  private int refusedId;

  private int openCalls;
  private boolean idle;
  private boolean closing;
  private boolean closeWhenDone;
  private boolean lost;
  private boolean paused;

  /** Keeps the heartbeat going when calls time out before a silent server is found out. */
  private boolean awaitingAnswer;

  ClientConnection(Endpoint endpoint, Channel channel) {
    this.endpoint = endpoint;
    this.client = endpoint.pool.client;
    this.channel = channel;
    link = new FramedConnection(client.loop, channel, client.settings.limits(), client.account, this);
    endpoint.pool.onOpened(this);
  }

  /** Begins the handshake, once TLS has done its own. */
  void greet() {
    CertificateExpiry found = CertificateExpiry.of(channel);
    if (found != null && found.hasPassed()) {
      onHandshakeFailed(Failure.neverRan(Status.UNAVAILABLE, found.reason()));
      return;
    }
    expiry = found;
    link.greet(new Hello(client.settings.limits().maxFrameBytes(), 0, endpoint.pool.token));
  }

  /** What went wrong, for a message. */
  static String describe(Throwable cause) {
    if (cause instanceof UnknownHostException) {
      return "unknown host " + cause.getMessage();
    }
    return cause instanceof IOException && cause.getMessage() != null
        ? cause.getMessage()
        : cause.toString();
  }

  long serverId() {
    return Objects.requireNonNull(server).serverId();
  }

  /** The largest frame that both sides accept. */
  FrameLimit frameLimit() {
    return FrameLimit.lower(
        client.settings.limits().maxFrameBytes(), Objects.requireNonNull(server).maxFrameBytes());
  }

  int openCalls() {
    return openCalls;
  }

  boolean isIdle() {
    return idle;
  }

  boolean isLost() {
    return lost;
  }

  boolean takesCalls() {
    return !closing && !lost;
  }

  void send(ClientCall call) {
    call.lastServer = endpoint;
    int limit = Objects.requireNonNull(server).maxFrameBytes();
    if (call.request.size() > limit) {
      client.fail(call, Failure.noRoom("server", "a request", call.request.size(), limit, false));
      return;
    }
    Attempt attempt = new Attempt(call, this);
    call.attempt = attempt;
    call.attempts++;
    openCalls++;
    idle = false;
    awaitingAnswer = true;
    link.send(attempt);
    if (renewal != null && call.streams != null) {
      renewal.start();
    }
  }

  /** Takes a call back, or else asks the server to cancel it. */
  void recall(Attempt attempt) {
    detach(attempt);
    if (!link.withdraw(attempt)) {
      attempt.call.mayHaveRun = true; // Before anything that could run out of memory.
      recordPace(attempt);
      link.signal(FrameType.CANCEL, attempt.call.id);
    }
  }

  /** A cancellation may be queued, and a deduplicated call would run on without it. */
  void close() {
    link.flushAndClose();
  }

  void closeWhenDone() {
    closing = true;
    closeWhenDone = true;
    if (openCalls == 0) {
      close();
    }
  }

  private void detach(Attempt attempt) {
    attempt.call.attempt = null;
    openCalls--;
  }

  /** With one server there is nothing to compare, and the clock is not worth reading. */
  private void recordPace(Attempt attempt) {
    if (endpoint.pool.hasSeveralServers() && attempt.sent && attempt.call.isTimed()) {
      endpoint.pace.record(client.loop.now() - attempt.startedAt);
    }
  }

  ConnectionCodec.Client dialect() {
    return Objects.requireNonNull(dialect);
  }

  @Override
  public ConnectionCodec newDialect(Handshake handshake, int firstBytes) {
    dialect = client.wire.connect(handshake);
    return dialect;
  }

  @Override
  public Executor handshakeExecutor() {
    return client.loops::runBlocking;
  }

  @Override
  public void onHandshakeFailed(Failure failure) {
    refusal = failure;
    link.close(null);
  }

  @Override
  public void onHello(Hello hello) {
    server = hello;
    String token = endpoint.pool.token;
    if (hello.takesRenewals() && token != null) {
      renewal = new TokenRenewal(client, link, token, () -> !streamsHere().isEmpty());
    }
    CertificateExpiry watched = expiry;
    if (watched != null) {
      watched.watch(client.loop, () -> onExpired(watched.reason()));
    }
    endpoint.onReady(this);
  }

  /** New calls connect anew. The server closes too, but it is no longer known to be the right one. */
  @SuppressWarnings("FutureReturnValueIgnored") // After a close it finds no stream.
  private void onExpired(String reason) {
    client.loop.schedule(
        () -> streamsHere().forEach(call -> client.giveUp(call, Status.UNAUTHENTICATED, reason)),
        Renewal.GRACE_NANOS);
    endpoint.onClosing(this);
    closeWhenDone();
  }

  private List<ClientCall> streamsHere() {
    return attemptsHere().stream()
        .map(attempt -> attempt.call)
        .filter(call -> call.streams != null)
        .toList();
  }

  @Override
  public boolean reserve(FrameType type, int bytes) {
    return client.account.tryChargeBeyondShare(bytes);
  }

  @Override
  public void unreserve(int bytes) {
    client.account.release(bytes);
  }

  @Override
  public void onFrame(FrameType type, int id, Payload payload) throws IOException {
    awaitingAnswer = false;
    switch (type) {
      case RESULT, FAILURE -> onReply(type, id, payload);
      case ITEMS, CREDIT, STOP -> onStreamFrame(type, id, payload);
      case CLOSING -> onClosing();
      case REFUSED -> {
        refusedId = id;
        onHandshakeFailed(dialect().readFailure(payload));
      }
      case CALL -> {
        unreserve(payload.length());
        throw new ProtocolException("the server sent a CALL frame");
      }
      default -> {}
    }
  }

  private void onStreamFrame(FrameType type, int id, Payload payload) throws IOException {
    if (type.carriesValues()) {
      unreserve(payload.length());
    }
    Attempt attempt = find(id);
    if (attempt == null) {
      return;
    }
    if (attempt.call.streams == null || !attempt.sent) {
      throw new ProtocolException("the server sent a " + type + " frame outside a stream");
    }
    attempt.call.streams.onFrame(this, type, payload);
  }

  private void onReply(FrameType type, int id, Payload payload) {
    Attempt attempt = answered(id);
    if (attempt == null) {
      // The caller gave up first and has its failure. A late reply is no protocol error.
      unreserve(payload.length());
      return;
    }
    Failure failure = type == FrameType.FAILURE ? transientFailure(payload) : null;
    if (failure != null) {
      unreserve(payload.length());
      client.onAttemptFailed(attempt, failure, closing && !failure.mayHaveRun());
    } else {
      if (type == FrameType.RESULT) {
        recordPace(attempt);
      } else {
        endpoint.pace.onException();
      }
      attempt.call.answerWith(type, payload);
      // An earlier attempt, refused in mid-frame, may still be leaving.
      if (attempt.sent && attempt.call.attempts == 1) {
        FrameArrays.giveBack(attempt.call.request.array());
      }
      if (attempt.call instanceof FutureCall future) {
        pauseIfDecodingLags(future);
      }
      client.end(attempt.call);
    }
  }

  /** The loop can read replies faster than jobs decode them, and would have to refuse the rest. */
  private void pauseIfDecodingLags(FutureCall latest) {
    if (!paused && client.account.held() > client.account.bound() / 8) {
      paused = true;
      link.pauseReading(true);
      latest.whenTakenUp(() -> {
        paused = false;
        if (!lost) {
          link.pauseReading(false);
        }
      });
    }
  }

  /** Null for a failure that is final, or so damaged that the caller must be told that. */
  private @Nullable Failure transientFailure(Payload payload) {
    try {
      Failure failure = dialect().readFailure(payload);
      return Retries.isTransient(failure.status()) ? failure : null;
    } catch (IOException damaged) {
      return null;
    }
  }

  @Override
  public void onRefused(FrameType type, int id, int frameBytes) {
    Attempt attempt = find(id);
    if (attempt != null) {
      int limit = client.settings.limits().maxFrameBytes();
      String what = type == FrameType.ITEMS ? "an item" : "a reply";
      client.giveUp(attempt.call, Failure.noRoom("client", what, frameBytes, limit, true));
    }
  }

  private @Nullable Attempt find(int id) {
    ClientCall call = client.find(id);
    Attempt attempt = call == null ? null : call.attempt;
    return attempt != null && attempt.connection == this ? attempt : null;
  }

  /** Takes an open call off this connection. A server may refuse one before it has all left. */
  private @Nullable Attempt answered(int id) {
    Attempt attempt = find(id);
    if (attempt != null) {
      detach(attempt);
      if (!attempt.sent) {
        link.withdraw(attempt);
      }
    }
    return attempt;
  }

  private void onClosing() {
    closing = true;
    endpoint.onClosing(this);
    for (Attempt attempt : attemptsHere()) {
      if (link.withdraw(attempt)) {
        detach(attempt);
        Failure failure = Failure.neverRan(Status.UNAVAILABLE, "the server is closing");
        client.onAttemptFailed(attempt, failure, true);
      }
    }
    link.send(FrameWriter.signal(FrameType.CLOSING_SEEN, 0));
  }

  @Override
  public boolean isBusy() {
    return openCalls > 0 || awaitingAnswer;
  }

  /** The server may be dead or only slow, so open calls wait on, and new ones connect anew. */
  @Override
  public boolean onQuiet() {
    closing = true;
    closeWhenDone = true;
    endpoint.onClosing(this);
    return true;
  }

  @Override
  public void onTick(boolean last) {
    idle = last;
    if (closeWhenDone && openCalls == 0) {
      close();
    } else if (last) {
      client.closeIfSuperseded(endpoint.pool);
    }
  }

  @Override
  public void onClosed(@Nullable Throwable cause) {
    lost = true;
    if (renewal != null) {
      renewal.close();
    }
    if (expiry != null) {
      expiry.stop();
    }
    endpoint.onClosing(this);
    endpoint.pool.onClosed(this);
    String why = cause == null ? "the server closed it" : describe(cause);
    if (server == null) {
      endpoint.onConnectFailed(refusal != null ? refusal : handshakeFailure(why, cause), true);
      return;
    }
    for (Attempt attempt : attemptsHere()) {
      detach(attempt);
      client.onAttemptFailed(attempt, lossOf(attempt, why, cause), !attempt.sent);
    }
  }

  private Failure lossOf(Attempt attempt, String why, @Nullable Throwable cause) {
    if (refusal != null && (refusedId < 0 || refusedId == attempt.call.id)) {
      return refusal;
    }
    return new Failure(Status.UNAVAILABLE, attempt.sent, "the connection was lost: " + why, cause);
  }

  private static Failure handshakeFailure(String why, @Nullable Throwable cause) {
    Failure tls = cause == null ? null : TlsContext.explain(cause);
    if (tls != null) {
      return tls;
    }
    Status status = cause instanceof Opening.Mismatch mismatch && mismatch.isVersion()
        ? Status.VERSION_MISMATCH
        : Status.UNAVAILABLE;
    return new Failure(status, false, "the connection failed in its handshake: " + why, cause);
  }

  /** In the order in which their calls were made. */
  private List<Attempt> attemptsHere() {
    List<Attempt> here = new ArrayList<>();
    for (ClientCall call : client.openCalls()) {
      if (call.attempt != null && call.attempt.connection == this) {
        here.add(call.attempt);
      }
    }
    here.sort(Comparator.comparingInt(attempt -> attempt.call.id));
    return here;
  }
}
