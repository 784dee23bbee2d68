package org.writablerpc.core.internal.transport;

import java.net.ProtocolException;

/** The peer's first bytes are those of another network protocol, or of another version of ours. */
public final class ProtocolMismatch extends ProtocolException {
  private static final long serialVersionUID = 1L;

  private final boolean isVersion;
  private final byte[] answer;

  /** The answer is what a server sends to say so, in the peer's own network protocol where it can. */
  public ProtocolMismatch(String peerProtocol, boolean isVersion, byte[] answer) {
    super("the peer speaks " + peerProtocol);
    this.isVersion = isVersion;
    this.answer = answer;
  }

  /** Whether the peer is one of ours, of another version. */
  public boolean isVersion() {
    return isVersion;
  }

  byte[] answer() {
    return answer;
  }
}
