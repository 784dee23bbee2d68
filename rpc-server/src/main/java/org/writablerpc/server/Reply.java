package org.writablerpc.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.memory.MemoryBudget;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.OutgoingFrame;
import org.writablerpc.io.internal.bytes.ByteSink;

/** A RESULT or FAILURE frame, charged to its connection from when it is made until it has left. */
final class Reply extends OutgoingFrame {
  private final MemoryBudget.Account account;

  private Reply(ServerConnection connection, int id, ByteSink written) {
    super(written, connection.dialect(), id);
    account = connection.account;
  }

  /** The reply with a handler's result, or the failure to send it. Runs user code. */
  static Reply result(
      ServerConnection connection, int id, ServedMethod method, @Nullable Object value) {
    try {
      ByteSink body = method.spelling.writeResult(
          value, method.replySize.capacity(), connection.replyLimit().bytes());
      method.replySize.record(body.size());
      return ifRoom(connection, id, body);
    } catch (Throwable t) {
      Failure failure = Failure.ofOutput(
          "the server cannot send the result", "the reply", t, connection.replyLimit(), true);
      return failure(
          connection,
          id,
          connection.server.disclosure.ofUnsent(method.remote, connection.peer(), failure));
    }
  }

  /** The reply with a handler's exception. Runs user code. */
  static Reply thrown(ServerConnection connection, int id, ServedMethod method, Throwable thrown) {
    if (thrown instanceof RpcException own && !CallFailures.includes(own)) {
      if (own.status() == Status.INTERNAL || own.status() == Status.APPLICATION_ERROR) {
        connection.server.log.handlerFailed(method.remote, connection.peer(), own);
      }
      return failure(
          connection, id, new Failure(own.status(), true, String.valueOf(own.getMessage()), null));
    }
    String standIn =
        connection.server.disclosure.standInFor(method.remote, connection.peer(), thrown);
    return ifRoom(
        connection, id, method.spelling.writeThrown(thrown, standIn, connection.replyLimit()));
  }

  /** A stored reply, for another arrival of its call. */
  static Reply repeat(ServerConnection connection, int id, byte[] frame) {
    try {
      ByteSink copy = new ByteSink(frame.length);
      copy.write(frame);
      return ifRoom(connection, id, copy);
    } catch (IOException e) {
      throw new UncheckedIOException("The sink has no limit", e);
    }
  }

  /** A failure is small and must get through, so it is charged whether or not there is room. */
  static Reply failure(ServerConnection connection, int id, Failure failure) {
    connection.server.refusals.count(failure);
    ByteSink frame =
        connection.dialect().writeFailure(failure, connection.replyLimit().bytes());
    Reply reply = new Reply(connection, id, frame);
    connection.account.charge(reply.heldBytes());
    return reply;
  }

  private static Reply ifRoom(ServerConnection connection, int id, ByteSink written) {
    Reply reply = new Reply(connection, id, written);
    if (connection.account.tryChargeBeyondShare(reply.heldBytes())) {
      return reply;
    }
    int limit = connection.replyLimit().bytes();
    return failure(
        connection, id, Failure.noRoom("server", "a reply", reply.length(), limit, true));
  }

  @Override
  protected void onSent() {
    account.release(heldBytes());
    recycle();
  }

  @Override
  protected void onDropped() {
    account.release(heldBytes());
  }
}
