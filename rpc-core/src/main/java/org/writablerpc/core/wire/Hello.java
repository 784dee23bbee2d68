package org.writablerpc.core.wire;

import java.io.IOException;
import java.net.ProtocolException;
import java.security.Principal;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.limits.Limits;
import org.writablerpc.io.codec.Utf8Strings;

/**
 * The first frame from each side.
 *
 * @param maxFrameBytes the largest frame that the sender accepts
 * @param serverId tells one run of a server from another; zero from a client
 * @param takesRenewals from a server: it reads RENEW frames
 * @param token a client's credential
 * @param proof in place of a token, on a wire whose handshake finds out who the client is
 */
public record Hello(
    int maxFrameBytes,
    long serverId,
    boolean takesRenewals,
    @Nullable String token,
    @Nullable Proof proof) {
  /** The longest token, in UTF-8, that leaves room for the other fields. */
  public static final int MAX_TOKEN_BYTES = 8000;

  private static final int MAX_FRAME_BYTES = 1;
  private static final int SERVER_ID = 2;
  private static final int TOKEN = 3;
  private static final int TAKES_RENEWALS = 4;

  /**
   * Who a client has proved to be.
   *
   * @param recheck gives the principal again while the credential is good. Runs user code
   */
  public record Proof(Principal principal, Callable<Optional<Principal>> recheck) {}

  public Hello(int maxFrameBytes, long serverId, @Nullable String token) {
    this(maxFrameBytes, serverId, false, token, null);
  }

  /** Whether a token is short enough to be sent. */
  public static boolean fits(String token) {
    return token.length() <= MAX_TOKEN_BYTES / 3 || Utf8Strings.length(token) <= MAX_TOKEN_BYTES;
  }

  OutgoingFrame toFrame() {
    FrameWriter frame = new FrameWriter(FrameType.HELLO, 32).field(MAX_FRAME_BYTES, maxFrameBytes);
    if (serverId != 0) {
      frame.field(SERVER_ID, serverId);
    }
    if (takesRenewals) {
      frame.field(TAKES_RENEWALS, new byte[0]);
    }
    if (token != null) {
      frame.field(TOKEN, token);
    }
    return frame.finish(0);
  }

  static Hello read(Payload payload) throws IOException {
    long maxFrameBytes = Integer.MAX_VALUE;
    long serverId = 0;
    boolean takesRenewals = false;
    String token = null;
    for (FieldReader fields = new FieldReader(payload); fields.next(); ) {
      if (fields.tag() == MAX_FRAME_BYTES) {
        maxFrameBytes = Math.min(fields.number(), Integer.MAX_VALUE);
      } else if (fields.tag() == SERVER_ID) {
        serverId = fields.number();
      } else if (fields.tag() == TOKEN) {
        token = fields.text();
      } else if (fields.tag() == TAKES_RENEWALS) {
        takesRenewals = true;
      }
    }
    if (maxFrameBytes < Limits.MIN_FRAME_BYTES) {
      throw new ProtocolException("the peer accepts frames of only " + maxFrameBytes + " bytes");
    }
    return new Hello((int) maxFrameBytes, serverId, takesRenewals, token, null);
  }

  /** Never the token. */
  @Override
  public String toString() {
    return "Hello[maxFrameBytes=" + maxFrameBytes + ", serverId=" + serverId + "]";
  }
}
