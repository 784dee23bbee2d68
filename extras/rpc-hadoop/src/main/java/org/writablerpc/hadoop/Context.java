package org.writablerpc.hadoop;

import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.transport.Payload;

/** The frame that ends a client's handshake, with what it says of itself. */
record Context(@Nullable String user, @Nullable String protocol) {
  private static final int USER = 2;
  private static final int EFFECTIVE_USER = 1;
  private static final int PROTOCOL = 3;

  ProtoWriter write() {
    return new ProtoWriter()
        .message(USER, new ProtoWriter().text(EFFECTIVE_USER, user))
        .text(PROTOCOL, protocol);
  }

  static Context read(Payload frame) throws ProtocolException {
    String user = null;
    String protocol = null;
    ProtoReader fields =
        ProtoReader.delimited(frame, ProtoReader.delimited(frame, 0).end());
    while (fields.next()) {
      if (fields.field() == USER) {
        user = fields.message().findText(EFFECTIVE_USER);
      } else if (fields.field() == PROTOCOL) {
        protocol = fields.text();
      }
    }
    return new Context(user, protocol);
  }
}
