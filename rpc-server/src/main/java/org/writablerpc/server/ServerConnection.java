package org.writablerpc.server;

import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.internal.loop.FullHeap;
import org.writablerpc.core.internal.loop.JobSource;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.core.internal.tls.CertificateExpiry;
import org.writablerpc.core.internal.tls.TlsContext;
import org.writablerpc.core.internal.tls.TlsContexts;
import org.writablerpc.core.internal.tls.TlsGate;
import org.writablerpc.core.internal.transport.Addresses;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.transport.ConnectionCodec;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.FrameLimit;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.transport.Handshake;
import org.writablerpc.core.internal.transport.Hello;
import org.writablerpc.core.internal.transport.FramedConnection;
import org.writablerpc.core.internal.transport.OpenCalls;
import org.writablerpc.core.internal.nativewire.Opening;
import org.writablerpc.core.internal.transport.OutgoingFrame;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.core.internal.nativewire.Renewal;

/**
 * One client's connection: admits its calls, sends their replies, and closes in good order.
 *
 * <p>Owned by its loop. A call is open while it is in the table, and whoever removes it sends the
 * only answer that it gets. Other threads may use the final fields.
 */
final class ServerConnection implements FramedConnection.Listener, Identity.Listener {
  final Server server;
  final Loop loop;
  final JobSource lane = new JobSource();
  final MemoryBudget.Account account;
  final ReplyWindow window;
  final SocketAddress remoteAddress;
  final Orphans orphans;

  private final Channel channel;
  private final OpenCalls<ServerCall> calls;
  private final Identity identity;
  private final HoardingWatch hoarding = new HoardingWatch();
  private @Nullable FramedConnection link;
  private @Nullable Future<?> idleTimer;
  private State state = State.GREETING;

  /** Set by the hello, before any call exists that could read it from another thread. */
  private FrameLimit replyLimit = FrameLimit.LEAST;

  // Set by the first bytes, and so before any call as well.
  private ConnectionCodec.@Nullable Server dialect;
  private @Nullable Router router;

  private enum State {
    GREETING,
    /** The peer speaks something else or is not welcome, and has been told so. */
    REJECTED,
    OPEN,
    /** The client has been sent the notice. Calls that it sent before reading it are served. */
    CLOSING,
    /** The client will send no more calls. */
    CLOSING_SEEN,
    /** The wire has no notice, so further calls are refused until the open ones have ended. */
    REFUSING,
    CLOSED
  }

  ServerConnection(Server server, Loop loop, Channel channel) {
    this.server = server;
    this.loop = loop;
    this.channel = channel;
    account = server.budget.newAccount();
    window = new ReplyWindow(loop, server.budget.bound());
    calls = new OpenCalls<>(loop);
    orphans = new Orphans(loop, () -> server.onEnded(this));
    // The client of a Unix domain socket has no address of its own.
    remoteAddress = channel.remoteAddress() instanceof InetSocketAddress inet
        ? inet
        : channel.parent().localAddress() instanceof InetSocketAddress
            ? new InetSocketAddress(0)
            : server.address();
    identity = new Identity(loop, server.authentication, this);
  }

  void open() {
    try {
      register();
    } catch (RuntimeException | Error e) {
      channel.unsafe().closeForcibly();
      if (link == null) {
        onClosed(e);
      } else {
        link.close(e);
      }
    }
  }

  private void register() {
    link = new FramedConnection(loop, channel, server.settings.limits(), account, this);
    TlsContexts tls = server.settings.security().tls();
    if (tls != null) {
      TlsGate.install(channel, tls, server.handshakes);
    }
    loop.register(channel).addListener(registered -> {
      if (!registered.isSuccess()) {
        link().close(registered.cause());
      }
    });
  }

  FrameLimit replyLimit() {
    return replyLimit;
  }

  int openCalls() {
    return calls.size();
  }

  @Override
  public List<AdmittedCall> openStreams() {
    return calls.snapshot().stream()
        .<AdmittedCall>map(call -> call)
        .filter(call -> call.streamingMethod() != null)
        .toList();
  }

  @Override
  public void onWithdrawn() {
    drain();
  }

  @Override
  public void onAuthenticatorFailed(Throwable cause) {
    server.log.authenticatorFailed(peer(), cause);
  }

  String peer() {
    return Addresses.describe(remoteAddress);
  }

  FramedConnection link() {
    return Objects.requireNonNull(link);
  }

  ConnectionCodec.Server dialect() {
    return Objects.requireNonNull(dialect);
  }

  Router router() {
    return Objects.requireNonNull(router);
  }

  @Override
  public ConnectionCodec newDialect(Handshake handshake, int firstBytes) {
    router = new Router(this, server.settings.servicesFor(firstBytes));
    dialect = router.services.wire.accept(handshake);
    return dialect;
  }

  @Override
  public Executor handshakeExecutor() {
    return server.authentication.forStrangers();
  }

  @Override
  public void onHello(Hello hello) {
    replyLimit = FrameLimit.lower(hello.maxFrameBytes(), server.hello.maxFrameBytes());
    identity.establish(hello, TlsContext.peerOf(channel), CertificateExpiry.of(channel));
  }

  @Override
  public void onAuthenticated() {
    if (state == State.GREETING && server.settings.connectionLimit().accept(this)) {
      state = State.OPEN;
      TlsGate.open(channel);
      link().greet(server.hello);
    }
  }

  @Override
  public void onHandshakeFailed(Failure failure) {
    if (state == State.GREETING) {
      server.refusals.count(failure);
      reject(failure.reason());
      dialect().turnAway(failure);
      link().turnAway();
    }
  }

  @Override
  public boolean onMismatch(Opening.Mismatch mismatch) {
    reject(String.valueOf(mismatch.getMessage()));
    return true;
  }

  private void reject(String reason) {
    state = State.REJECTED;
    server.log.dropped(peer(), reason);
  }

  @Override
  public boolean reserve(FrameType type, int bytes) {
    // A stream's frames were promised their room with the credit for them.
    return state != State.GREETING
        && (type == FrameType.CALL
            ? account.tryCharge(bytes)
            : account.tryChargeBeyondShare(bytes));
  }

  @Override
  public void unreserve(int bytes) {
    account.release(bytes);
  }

  @Override
  public void onFrame(FrameType type, int id, Payload payload) throws IOException {
    switch (type) {
      case CALL -> admit(id, payload);
      case CANCEL -> {
        ServerCall call = calls.get(id);
        if (call != null) {
          call.onCancelled();
        }
      }
      case CLOSING_SEEN -> {
        state = state == State.CLOSING ? State.CLOSING_SEEN : state;
        finishIfDrained();
      }
      case RENEW -> identity.offerRenewal(Renewal.read(payload));
      case REFUSED -> throw new ProtocolException("a client sent a REFUSED frame");
      case ITEMS, CREDIT, RESULT, FAILURE -> onStreamFrame(type, id, payload);
      default -> {}
    }
  }

  private void onStreamFrame(FrameType type, int id, Payload payload) throws IOException {
    if (type.carriesValues()) {
      account.release(payload.length());
    }
    StreamingCall call = streamingCall(type, id);
    if (call != null) {
      call.onFrame(type, payload);
    }
  }

  /** Null if the call has ended, which its client may not have heard yet. */
  private @Nullable StreamingCall streamingCall(FrameType type, int id) throws ProtocolException {
    ServerCall call = calls.get(id);
    if (!router().hasHadStream() || (call != null && !(call instanceof StreamingCall))) {
      throw new ProtocolException("a client sent a " + type + " frame outside a stream");
    }
    return (StreamingCall) call;
  }

  private void admit(int id, Payload payload) throws IOException {
    long charged = payload.length();
    try {
      checkNewCall(id);
      CallFields fields = dialect().readCall(payload);
      long overhead = ServerCall.overheadOf(fields);
      if (!account.tryCharge(overhead)) {
        onRefused(FrameType.CALL, id, payload.length() + FrameType.PREFIX_BYTES);
        return;
      }
      charged += overhead;
      ServerCall call = router().newCall(id, payload, fields);
      charged = 0;
      calls.add(id, call);
      if (state == State.REFUSING && identity.withdrawal() == null) {
        call.deny(Failure.neverRan(Status.UNAVAILABLE, "the server is closing"));
      } else {
        identity.admit(call);
      }
    } finally {
      if (charged != 0) {
        account.release(charged);
      }
    }
  }

  private void checkNewCall(int id) throws ProtocolException {
    if (state != State.OPEN && state != State.CLOSING && state != State.REFUSING) {
      throw new ProtocolException(
          state == State.GREETING
              ? "a call came before the server's hello"
              : "a call came after CLOSING_SEEN");
    }
    if (calls.get(id) != null) {
      throw new ProtocolException("call id " + id + " is already in use");
    }
  }

  @Override
  public void onRefused(FrameType type, int id, int frameBytes) throws ProtocolException {
    if (type != FrameType.CALL) {
      StreamingCall call = streamingCall(type, id);
      if (call != null) {
        call.onRefused(frameBytes);
      }
      return;
    }
    checkNewCall(id);
    int limit = server.hello.maxFrameBytes();
    send(Reply.failure(this, id, Failure.noRoom("server", "a request", frameBytes, limit, false)));
  }

  /** Closes a call, with an answer unless the client no longer wants one. */
  void end(int id, @Nullable Reply reply) {
    calls.remove(id);
    if (reply != null) {
      send(reply);
    }
    finishIfDrained();
  }

  void send(OutgoingFrame frame) {
    link().send(frame);
    adjustFlow();
  }

  @Override
  public void onFlushed() {
    if (link().isBlocked() && server.budget.isOverrun()) {
      dropForHoarding();
      return;
    }
    adjustFlow();
    window.onFlushed();
  }

  private void adjustFlow() {
    if (window.setUnsent(link().unsentBytes()) && state != State.CLOSED) {
      link().pauseReading(window.isCongested());
    }
  }

  @Override
  public boolean isBusy() {
    return state == State.CLOSING || (!calls.isEmpty() && link().hearsPongs());
  }

  @Override
  public void onTick(boolean last) {
    if (idleTimer != null) {
      idleTimer.cancel(false);
    }
    idleTimer = last ? loop.schedule(this::closeIfIdle, server.settings.idleNanos()) : null;
    if (hoarding.isHoarding(link(), server.budget)) {
      dropForHoarding();
    }
  }

  private void closeIfIdle() {
    if (calls.isEmpty()) {
      drain();
    }
  }

  private void dropForHoarding() {
    String reason = "the peer is too slow to hold " + account.held() + " bytes that others need";
    link().close(new SocketTimeoutException(reason));
  }

  /** Closes a connection whose caller has not been accepted, to make room for another. */
  void evict() {
    if (state == State.GREETING) {
      Failure full =
          Failure.neverRan(Status.OVERLOADED, server.settings.connectionLimit().reason());
      server.refusals.count(full);
      reject(full.reason());
    }
    link().close(null);
  }

  /** Begins an orderly close. */
  void drain() {
    if (state == State.OPEN) {
      state = link().signal(FrameType.CLOSING, 0) ? State.CLOSING : State.REFUSING;
      finishIfDrained();
    } else if (state == State.GREETING || state == State.REJECTED) {
      link().close(null);
    }
  }

  private void finishIfDrained() {
    if ((state == State.CLOSING_SEEN || state == State.REFUSING) && calls.isEmpty()) {
      Failure withdrawal = identity.withdrawal();
      if (state == State.REFUSING && withdrawal != null) {
        dialect().turnAway(withdrawal); // Else its next call would see only the close.
      }
      link().finish();
    }
  }

  /** Fails the calls that are still open, and closes. */
  void abort() {
    for (ServerCall call : calls.snapshot()) {
      call.abandon(Status.UNAVAILABLE, "the server closed");
    }
    link().flushAndClose();
    orphans.cancelAll();
  }

  @Override
  public void onClosed(@Nullable Throwable cause) {
    try {
      if (cause != null && state != State.REJECTED) {
        server.log.connectionFailed(peer(), cause);
      }
    } finally {
      state = State.CLOSED;
      endCalls();
      server.onDisconnected(this);
      if (orphans.isEmpty()) {
        server.onEnded(this);
      }
    }
  }

  private void endCalls() {
    for (long since = FullHeap.begin(); ; ) {
      try {
        if (idleTimer != null) {
          idleTimer.cancel(false);
        }
        calls.snapshot().forEach(ServerCall::onConnectionLost);
        calls.stopTimer();
        identity.close();
        window.close();
        return;
      } catch (OutOfMemoryError e) {
        FullHeap.pause(e, since);
      }
    }
  }
}
