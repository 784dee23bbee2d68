package org.writablerpc.hadoop;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.DeduplicationKey;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.ConnectionCodec;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.transport.Handshake;
import org.writablerpc.core.internal.transport.Hello;
import org.writablerpc.core.internal.transport.OutgoingFrame;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.io.internal.bytes.BigEndian;

/**
 * The client's side of a connection to a Hadoop server.
 *
 * <p>It negotiates even without a token. Nothing else in Hadoop's handshake gets an answer, and a
 * call that is not sent until there is one has certainly not run if the server turns it away.
 */
final class ClientConnectionCodec extends HadoopFraming implements ConnectionCodec.Client {
  private static final int NATIVE_OPENING = 0x57525043; // "WRPC"
  private static final int HTTP_ANSWER = 0x48545450; // "HTTP"

  private enum Awaiting {
    OFFER,
    /** A step is running off the loop. */
    NOTHING,
    SERVERS_PROOF,
    REPLIES
  }

  private final Handshake handshake;
  private final ClientIdentity client;
  private Awaiting awaiting = Awaiting.OFFER;
  private @Nullable JobToken token;
  private @Nullable TokenProof proof;

  ClientConnectionCodec(Handshake handshake, ClientIdentity client) {
    this.handshake = handshake;
    this.client = client;
  }

  @Override
  public void greet(Hello hello) {
    String text = hello.token();
    token = text == null ? null : JobToken.parse(text);
    if (text != null && token == null) {
      fail("Hadoop's wire carries only job tokens; see JobTokens.present");
      return;
    }
    handshake.sendOpening(new byte[] {'h', 'r', 'p', 'c', VERSION, 0, (byte) SASL});
    send(new SaslMessage(SaslMessage.NEGOTIATE, null, List.of()));
  }

  @Override
  public boolean readOpening(ByteBuffer in) {
    return true;
  }

  @Override
  public int prefixBytes(byte[] prefix, int count) throws IOException {
    if (awaiting == Awaiting.OFFER && count >= Integer.BYTES) {
      switch (BigEndian.getInt(prefix, 0)) {
        case NATIVE_OPENING ->
          throw new ProtocolException(
              "the peer speaks only writable-rpc; give it wire(new HadoopIpc())");
        case HTTP_ANSWER ->
          throw new ProtocolException("the peer speaks HTTP or TLS, not Hadoop IPC");
        case -1 ->
          throw new ProtocolException("the peer speaks a Hadoop IPC older than version " + VERSION);
        default -> {}
      }
    }
    return super.prefixBytes(prefix, count);
  }

  @Override
  public FrameType type(byte[] prefix) throws ProtocolException {
    ProtoReader fields = firstFields(prefix);
    id = nextNumber(fields, ResponseHeader.CALL_ID);
    int outcome = nextNumber(fields, ResponseHeader.OUTCOME);
    if (outcome != ResponseHeader.SUCCESS && (outcome != ResponseHeader.ERROR || id < 0)) {
      return FrameType.REFUSED;
    }
    if (awaiting == Awaiting.REPLIES ? id < 0 : id != SASL_ID) {
      throw new ProtocolException(
          "a frame with the id %d came, while the client awaited %s".formatted(id, awaiting));
    }
    return id < 0
        ? FrameType.HELLO
        : outcome == ResponseHeader.SUCCESS ? FrameType.RESULT : FrameType.FAILURE;
  }

  private static int nextNumber(ProtoReader fields, int field) throws ProtocolException {
    if (!fields.next() || fields.field() != field) {
      throw new ProtocolException("a frame's header does not begin with its call id and status");
    }
    return fields.number();
  }

  @Override
  public void seal(byte[] frame, int length, int frameId) {
    RequestHeader.putId(frame, putLength(frame, length), frameId);
  }

  @Override
  public void onHello(Payload payload) throws IOException {
    SaslMessage message = SaslMessage.read(payload);
    if (awaiting == Awaiting.OFFER && message.state() == SaslMessage.NEGOTIATE) {
      choose(message.auths());
    } else if (awaiting == Awaiting.OFFER && message.state() == SaslMessage.SUCCESS) {
      goWithoutProof(null);
    } else if (awaiting != Awaiting.SERVERS_PROOF || message.state() != SaslMessage.SUCCESS) {
      throw message.outOfTurn();
    } else if (Objects.requireNonNull(proof).isMatchedBy(message.token())) {
      sendContext(null);
    } else {
      fail("the server did not prove that it knows the token");
    }
  }

  private void choose(List<SaslMessage.Auth> offers) {
    for (SaslMessage.Auth offer : offers) {
      if (token != null && offer.method().equals(SaslMessage.Auth.TOKEN)) {
        prove(new TokenProof(token), offer);
        return;
      }
      if (offer.method().equals(SaslMessage.Auth.SIMPLE)) {
        goWithoutProof(offer);
        return;
      }
    }
    List<String> methods = offers.stream().map(SaslMessage.Auth::method).toList();
    fail("the server takes only " + methods + (token == null ? ", and the client has no token" : "")
        + (methods.contains("KERBEROS") ? "; Kerberos is not supported" : ""));
  }

  /** The offer is null if the server has let the client in without making any. */
  private void goWithoutProof(SaslMessage.@Nullable Auth simple) {
    if (token != null && !client.mayFallBack) {
      fail("the server asks for no token, and so proves nothing; see " + SecuritySettings.FALLBACK);
      return;
    }
    if (simple != null) {
      send(new SaslMessage(SaslMessage.INITIATE, null, List.of(simple.chosen())));
    }
    sendContext(client.user);
  }

  private void prove(TokenProof digest, SaslMessage.Auth offer) {
    awaiting = Awaiting.NOTHING;
    proof = digest;
    handshake.offLoop(() -> {
      try {
        SaslMessage response = digest.respondTo(offer);
        return () -> {
          awaiting = Awaiting.SERVERS_PROOF;
          send(response);
        };
      } catch (SaslException e) {
        return () -> fail(String.valueOf(e.getMessage()));
      }
    });
  }

  private void send(SaslMessage message) {
    handshake.send(frame(SASL_ID, RequestHeader.control(new byte[0]), message.write()));
  }

  private void sendContext(@Nullable String user) {
    awaiting = Awaiting.REPLIES;
    Context context = new Context(user, client.protocol());
    handshake.send(frame(CONTEXT_ID, RequestHeader.control(client.id), context.write()));
    handshake.complete(new Hello(Integer.MAX_VALUE, 0, null));
  }

  private void fail(String reason) {
    handshake.fail(Failure.neverRan(Status.UNAUTHENTICATED, reason));
  }

  /** A ping gets no answer, but it finds a connection that the server has forgotten. */
  @Override
  public @Nullable OutgoingFrame controlFrame(FrameType type, int frameId) {
    return type == FrameType.PING ? frame(PING_ID, RequestHeader.control(client.id), null) : null;
  }

  @Override
  public void prepare(OutgoingFrame call, long nanosLeft, @Nullable DeduplicationKey key) {
    // The wire has no deadlines and no keys.
  }

  @Override
  public Failure readFailure(Payload payload) throws IOException {
    return ResponseHeader.readFailure(payload);
  }
}
