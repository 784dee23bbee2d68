package org.writablerpc.core.internal.call;

import org.writablerpc.core.internal.memory.Limits;

/**
 * The largest frame that may be sent, and whose setting that is.
 *
 * @param owner such as "the client's"
 */
public record FrameLimit(int bytes, String owner) {
  /** The limit before the peer has said what it accepts. */
  public static final FrameLimit LEAST = new FrameLimit(Limits.MIN_FRAME_BYTES, "the least");

  public static FrameLimit ofClient(int bytes) {
    return new FrameLimit(bytes, "the client's");
  }

  public static FrameLimit ofServer(int bytes) {
    return new FrameLimit(bytes, "the server's");
  }

  /** The limit on a connection whose two sides have these. */
  public static FrameLimit lower(int client, int server) {
    return client == server
        ? new FrameLimit(client, "the client's and the server's")
        : client < server ? ofClient(client) : ofServer(server);
  }

  /** Says that something, such as "a reply", is too large, and what to change. */
  public String exceededBy(String what) {
    return ("%s is over %s limit of %d bytes; raise %s maxFrameBytes, which is at most a quarter of"
            + " maxHeldBytes")
        .formatted(what, owner, bytes, owner);
  }
}
