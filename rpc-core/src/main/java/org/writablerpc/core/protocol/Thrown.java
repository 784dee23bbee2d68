package org.writablerpc.core.protocol;

import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.wire.Failure;
import org.writablerpc.core.wire.FrameLimit;
import org.writablerpc.core.wire.Payload;
import org.writablerpc.io.codec.ByteSink;
import org.writablerpc.io.codec.ExceptionCodec;
import org.writablerpc.io.codec.LimitExceededException;
import org.writablerpc.io.codec.MemoryMeter;

/** Turns what user code threw into a FAILURE frame, and back. Both directions run user code. */
public final class Thrown {
  private Thrown() {}

  /**
   * The frame for an exception.
   *
   * @param thrower such as "the handler"
   * @param standIn what to send in place of its message, or null to send that
   */
  public static ByteSink write(
      RemoteMethod method,
      String thrower,
      Throwable thrown,
      @Nullable String standIn,
      FrameLimit limit) {
    String reason = thrower + " threw " + thrown.getClass().getName();
    try {
      String message = standIn != null ? standIn : thrown.getMessage();
      reason += message == null ? "" : ": " + message;
      ByteSink frame = applicationError(reason).toFrame(limit.bytes());
      if (thrown instanceof RpcException) {
        return frame; // It describes some other call. Thrown as itself, it would pass for this
        // one's.
      } else if (standIn == null && method.exceptions().declares(thrown)) {
        method.exceptions().write(frame, thrown);
      } else {
        method.exceptions().writeWithoutState(frame, thrown, message);
      }
      return frame;
    } catch (Throwable t) {
      String trouble = t instanceof LimitExceededException exceeded && exceeded.isOutputFull()
          ? limit.exceededBy("it")
          : t.getMessage();
      return applicationError("the exception cannot be sent (" + trouble + "); " + reason)
          .toFrame(limit.bytes());
    }
  }

  private static Failure applicationError(String reason) {
    return new Failure(Status.APPLICATION_ERROR, true, reason, null);
  }

  /** What to throw for a frame: the exception that it carries, else what describes its failure. */
  public static Throwable read(
      RemoteMethod method, Payload frame, MemoryMeter meter, Function<Failure, Exception> describe)
      throws IOException {
    Failure failure = Failure.read(frame);
    int start = frame.bodyStart();
    ExceptionCodec.Rebuilt rebuilt =
        failure.status() == Status.APPLICATION_ERROR && start < frame.length()
            ? method.exceptions().read(frame.bytes(), start, frame.length() - start, meter)
            : null;
    return rebuilt == null ? describe.apply(failure) : withNotes(rebuilt, failure, describe);
  }

  /** The exception, with a suppressed one that says how it differs from what was thrown, if it does. */
  public static Throwable withNotes(
      ExceptionCodec.Rebuilt rebuilt, Failure failure, Function<Failure, Exception> describe) {
    if (!rebuilt.exact() || !rebuilt.lost().isEmpty()) {
      String lost = rebuilt.lost().isEmpty()
          ? ""
          : "some of the exception did not travel (" + String.join(", ", rebuilt.lost()) + "); ";
      Exception note = describe.apply(failure.after(lost));
      rebuilt.exception().addSuppressed(note instanceof IOException ? note.getCause() : note);
    }
    return rebuilt.exception();
  }
}
