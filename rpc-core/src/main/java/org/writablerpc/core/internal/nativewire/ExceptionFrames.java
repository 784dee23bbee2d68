package org.writablerpc.core.internal.nativewire;

import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.CallFailures;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.call.FrameLimit;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.io.internal.body.ExceptionCodec;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.LimitExceededException;
import org.writablerpc.io.internal.bytes.MemoryMeter;

/** Turns what user code threw into a FAILURE frame, and back. Both directions run user code. */
final class ExceptionFrames {
  private ExceptionFrames() {}

  /**
   * The frame for an exception.
   *
   * @param thrower such as "the handler"
   * @param standIn what to send in place of its message, or null to send that
   */
  static ByteSink write(
      RemoteMethod method,
      String thrower,
      Throwable thrown,
      @Nullable String standIn,
      FrameLimit limit) {
    String reason = thrower + " threw " + thrown.getClass().getName();
    try {
      String message = standIn != null ? standIn : thrown.getMessage();
      reason += message == null ? "" : ": " + message;
      ByteSink frame = applicationError(reason, limit);
      if (thrown instanceof RpcException) {
        // It describes some other call. Thrown as itself, it would pass for this call's failure.
        return frame;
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
      return applicationError("the exception cannot be sent (" + trouble + "); " + reason, limit);
    }
  }

  private static ByteSink applicationError(String reason, FrameLimit limit) {
    return FailureFrames.write(
        new Failure(Status.APPLICATION_ERROR, true, reason, null), limit.bytes());
  }

  /** What to throw for a frame: the exception that it carries, else what describes its failure. */
  static Throwable read(
      RemoteMethod method, Payload frame, MemoryMeter meter, Function<Failure, Exception> describe)
      throws IOException {
    Failure failure = FailureFrames.read(frame);
    int start = FieldReader.bodyStart(frame);
    ExceptionCodec.Rebuilt rebuilt =
        failure.status() == Status.APPLICATION_ERROR && start < frame.length()
            ? method.exceptions().read(frame.bytes(), start, frame.length() - start, meter)
            : null;
    return rebuilt == null
        ? describe.apply(failure)
        : CallFailures.withNotes(rebuilt, failure, describe);
  }
}
