package org.writablerpc.hadoop;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.security.sasl.Sasl;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.transport.Payload;

/**
 * One step of a SASL exchange.
 *
 * @param token the mechanism's bytes
 * @param auths those that a server offers, or the one that a client has chosen
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SaslMessage(int state, byte @Nullable [] token, List<Auth> auths) {
  static final int SUCCESS = 0;
  static final int NEGOTIATE = 1;
  static final int INITIATE = 2;

  static final String DIGEST = "DIGEST-MD5";

  /** Hadoop's level "authentication": the peers prove themselves, and frames stay as they are. */
  static final Map<String, String> PROPERTIES = Map.of(Sasl.QOP, "auth", Sasl.SERVER_AUTH, "true");

  private static final int STATE = 2;
  private static final int TOKEN = 3;
  private static final int AUTH = 4;

  /** A way to authenticate. */
  record Auth(
      String method,
      String mechanism,
      @Nullable String protocol,
      @Nullable String serverId,
      byte @Nullable [] challenge) {
    static final String SIMPLE = "SIMPLE";
    static final String TOKEN = "TOKEN";

    private static final int METHOD = 1;
    private static final int MECHANISM = 2;
    private static final int PROTOCOL = 3;
    private static final int SERVER_ID = 4;
    private static final int CHALLENGE = 5;

    /** A client names its choice by repeating the offer, less the challenge. */
    Auth chosen() {
      return new Auth(method, mechanism, protocol, serverId, null);
    }

    private ProtoWriter write() {
      return new ProtoWriter()
          .text(METHOD, method)
          .text(MECHANISM, mechanism)
          .text(PROTOCOL, protocol)
          .text(SERVER_ID, serverId)
          .bytes(CHALLENGE, challenge);
    }

    private static Auth read(ProtoReader fields) throws ProtocolException {
      String method = "";
      String mechanism = "";
      String protocol = null;
      String serverId = null;
      byte[] challenge = null;
      while (fields.next()) {
        switch (fields.field()) {
          case METHOD -> method = fields.text();
          case MECHANISM -> mechanism = fields.text();
          case PROTOCOL -> protocol = fields.text();
          case SERVER_ID -> serverId = fields.text();
          case CHALLENGE -> challenge = fields.bytes();
          default -> {}
        }
      }
      return new Auth(method, mechanism, protocol, serverId, challenge);
    }
  }

  ProtoWriter write() {
    ProtoWriter message = new ProtoWriter().number(STATE, state).bytes(TOKEN, token);
    auths.forEach(auth -> message.message(AUTH, auth.write()));
    return message;
  }

  static SaslMessage read(Payload frame) throws ProtocolException {
    int state = -1;
    byte[] token = null;
    List<Auth> auths = new ArrayList<>();
    ProtoReader fields =
        ProtoReader.delimited(frame, ProtoReader.delimited(frame, 0).end());
    while (fields.next()) {
      switch (fields.field()) {
        case STATE -> state = fields.number();
        case TOKEN -> token = fields.bytes();
        case AUTH -> auths.add(Auth.read(fields.message()));
        default -> {}
      }
    }
    return new SaslMessage(state, token, auths);
  }

  ProtocolException outOfTurn() {
    return new ProtocolException("a SASL message in state " + state + " came out of turn");
  }
}
