package org.writablerpc.core.internal.nativewire;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.transport.OutgoingFrame;
import org.writablerpc.core.internal.transport.Payload;

/** The RENEW frame, with which a client offers a newer token for the streams of a connection. */
public final class Renewal {
  /** How long a stream may go on after the last check that its credential passed. */
  public static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(4);

  private static final int TOKEN = 1;

  private Renewal() {}

  public static OutgoingFrame write(String token) {
    return new FrameWriter(FrameType.RENEW, 32).field(TOKEN, token).finish(0);
  }

  /** Returns the token, which is empty if the frame has none. */
  public static String read(Payload payload) throws IOException {
    String token = "";
    for (FieldReader fields = new FieldReader(payload); fields.next(); ) {
      token = fields.tag() == TOKEN ? fields.text() : token;
    }
    return token;
  }
}
