package org.writablerpc.server;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.call.DeduplicationKey;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.Payload;

/**
 * A call that its client may send more than once. The first arrival to start runs the handler, and
 * goes on if its connection is lost; any other waits for that one's reply and repeats it.
 */
final class DeduplicatedCall extends HandlerCall {
  private static final Failure FORGOTTEN = new Failure(
      Status.UNAVAILABLE, true, "the server no longer has the reply to its first sending", null);

  private final DeduplicationKey key;

  /** Set while this arrival owes the store a reply. */
  private DeduplicationStore.@Nullable Entry owed;

  DeduplicatedCall(
      ServerConnection connection,
      int id,
      ServedMethod method,
      Payload payload,
      CallFields fields,
      DeduplicationKey key) {
    super(connection, id, method, payload, fields);
    this.key = key;
  }

  @Override
  boolean servePermitted() {
    SharedReply own =
        new SharedReply(() -> connection.loop.execute(() -> connection.orphans.cancel(this)));
    DeduplicationStore.Entry entry = connection.server.deduplication.claim(principal(), key, own);
    if (entry == null) {
      fail(FORGOTTEN);
      return true;
    }
    if (entry.reply() == own) {
      owed = entry;
      return super.servePermitted();
    }
    takePayload();
    pend();
    join(entry.reply());
    return false;
  }

  private void join(SharedReply shared) {
    Consumer<byte @Nullable []> taker = this::repeat;
    shared.await(taker);
    onCancel(() -> shared.cancel(taker));
  }

  private void repeat(byte @Nullable [] frame) {
    if (frame != null) {
      reply(Reply.repeat(connection, id, frame));
    } else {
      fail(FORGOTTEN);
    }
    finish();
  }

  @Override
  void reply(@Nullable Reply reply) {
    if (owed != null) {
      connection.server.deduplication.complete(owed, reply == null ? null : reply.toByteArray());
      owed = null;
    }
    super.reply(reply);
  }

  @Override
  boolean outlivesConnection() {
    return true;
  }
}
