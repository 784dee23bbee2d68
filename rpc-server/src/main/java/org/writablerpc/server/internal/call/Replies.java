package org.writablerpc.server.internal.call;

import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.server.internal.dedup.StoredReply;
import org.writablerpc.server.internal.log.ServerLog;
import org.writablerpc.server.internal.routing.ServedMethod;

/** Decides what a call is answered with, and charges each reply to its connection. Thread-safe. */
public record Replies(Disclosure disclosure, Refusals refusals, ServerLog log) {
  /** Returns the reply with a handler's result, or the failure to send it. Runs user code. */
  Reply result(ServerStream stream, ServedMethod method, @Nullable Object value) {
    try {
      return ifRoom(stream, stream.encodeResult(method, value));
    } catch (Throwable t) {
      Failure failure = Failure.ofOutput(
          "the server cannot send the result", "the reply", t, stream.frameLimit(), true);
      return failure(stream, disclosure.ofUnsent(method.remote, stream.source().peer(), failure));
    }
  }

  /** Returns the reply with a handler's exception. Runs user code. */
  Reply thrown(ServerStream stream, ServedMethod method, Throwable thrown) {
    String peer = stream.source().peer();
    if (thrown instanceof RpcException own && !CallFailures.includes(own)) {
      if (own.status() == Status.INTERNAL || own.status() == Status.APPLICATION_ERROR) {
        log.handlerFailed(method.remote, peer, own);
      }
      return failure(
          stream, new Failure(own.status(), true, String.valueOf(own.getMessage()), null));
    }
    String standIn = disclosure.standInFor(method.remote, peer, thrown);
    return ifRoom(stream, stream.encodeThrown(method, thrown, standIn));
  }

  /** Returns a stored reply, for another arrival of its call. */
  Reply repeat(ServerStream stream, StoredReply stored) {
    return ifRoom(stream, stream.encodeStored(stored));
  }

  /** A failure is small and must get through, so it is charged whether or not there is room. */
  public Reply failure(ServerStream stream, Failure failure) {
    refusals.count(failure);
    Reply reply = stream.encodeFailure(failure);
    stream.source().account().charge(reply.heldBytes());
    return reply;
  }

  private Reply ifRoom(ServerStream stream, Reply reply) {
    if (stream.source().account().tryChargeBeyondShare(reply.heldBytes())) {
      return reply;
    }
    int limit = stream.frameLimit().bytes();
    return failure(stream, Failure.noRoom("server", "a reply", reply.length(), limit, true));
  }
}
