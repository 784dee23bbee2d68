package org.writablerpc.core.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.limits.Charge;
import org.writablerpc.io.codec.ByteSink;
import org.writablerpc.io.codec.LimitExceededException;

/**
 * Why a call failed, and the fields of a FAILURE frame.
 *
 * @param reason follows the method and the peer in a message, so it begins in lower case
 * @param cause never travels
 */
public record Failure(
    Status status,
    boolean mayHaveRun,
    String reason,
    @Nullable Throwable cause) {
  private static final int STATUS = 1;
  private static final int MAY_HAVE_RUN = 2;
  private static final int REASON = 3;
  private static final int EXACT_STATUS = 4;

  private static final int MAX_REASON_CHARS = 4000;
  private static final int OTHER_BYTES = 58;

  /** A call that certainly never ran. */
  public static Failure neverRan(Status status, String reason) {
    return new Failure(status, false, reason, null);
  }

  /** A frame that one side skipped; {@code what} is such as "a reply". */
  public static Failure noRoom(String side, String what, int bytes, int limit, boolean mayHaveRun) {
    return bytes > limit
        ? new Failure(
            Status.TOO_LARGE,
            mayHaveRun,
            new FrameLimit(limit, "the " + side + "'s")
                .exceededBy(what + " of " + bytes + " bytes"),
            null)
        : new Failure(
            Status.OVERLOADED,
            mayHaveRun,
            "the %s has no room now for %s of %d bytes; see its maxHeldBytes"
                .formatted(side, what, bytes),
            null);
  }

  /** A value that could not be written or read; {@code what} says which. */
  public static Failure ofValue(String what, Throwable cause, boolean mayHaveRun) {
    String detail = cause instanceof IOException ? cause.getMessage() : cause.toString();
    return new Failure(statusOfValue(cause), mayHaveRun, what + ": " + detail, cause);
  }

  /** The same for writing a frame, which {@code content} names, such as "the reply". */
  public static Failure ofOutput(
      String what, String content, Throwable cause, FrameLimit limit, boolean mayHaveRun) {
    return cause instanceof LimitExceededException exceeded && exceeded.isOutputFull()
        ? ofValue(limit.exceededBy(content), cause, mayHaveRun)
        : ofValue(what, cause, mayHaveRun);
  }

  private static Status statusOfValue(Throwable cause) {
    if (cause instanceof Charge.Refused refused) {
      return refused.isPermanent() ? Status.TOO_LARGE : Status.OVERLOADED;
    }
    if (cause instanceof OutOfMemoryError) {
      return Status.OVERLOADED;
    }
    return cause instanceof LimitExceededException ? Status.TOO_LARGE : Status.BAD_DATA;
  }

  /** The same failure, with some words before its reason. */
  public Failure after(String words) {
    return new Failure(status, mayHaveRun, words + reason, cause);
  }

  /** The same failure, of a call of which an earlier attempt may have run. */
  public Failure orMayHaveRun(boolean earlier) {
    return earlier ? new Failure(status, true, reason, cause) : this;
  }

  /** The nearest status that every peer knows. An application's own are errors of the application. */
  public Status basicStatus() {
    return status.compareTo(Status.INTERNAL) > 0 ? Status.APPLICATION_ERROR : status;
  }

  /** A FAILURE frame that carries no exception. */
  public ByteSink toFrame(int limit) {
    try {
      return write(limit).body(limit);
    } catch (IOException e) {
      throw new UncheckedIOException("A failure is cut to fit the limit", e);
    }
  }

  /** Starts a FAILURE frame. */
  public FrameWriter write(int maxFrameBytes) {
    return write(FrameType.FAILURE, maxFrameBytes);
  }

  /** The reason is cut to fit, at three bytes a char. */
  @SuppressWarnings("EnumOrdinal") // The order is the specification.
  FrameWriter write(FrameType type, int maxFrameBytes) {
    int room = Math.min(MAX_REASON_CHARS, (maxFrameBytes - OTHER_BYTES) / 3);
    String text = reason.length() <= room ? reason : reason.substring(0, room) + "...";
    FrameWriter frame = new FrameWriter(type, text.length() + OTHER_BYTES)
        .field(STATUS, basicStatus().ordinal() + 1)
        .field(MAY_HAVE_RUN, mayHaveRun ? 1 : 0)
        .field(REASON, text);
    return status == basicStatus() ? frame : frame.field(EXACT_STATUS, status.ordinal() + 1);
  }

  /** Reads the fields. What is missing or unknown is taken for the worst. */
  public static Failure read(Payload payload) throws IOException {
    Status status = null;
    Status exact = null;
    boolean mayHaveRun = true;
    String reason = "the server gave no reason";
    for (FieldReader fields = new FieldReader(payload); fields.next(); ) {
      if (fields.tag() == STATUS) {
        status = statusOf(fields.number());
      } else if (fields.tag() == EXACT_STATUS) {
        exact = statusOf(fields.number());
      } else if (fields.tag() == MAY_HAVE_RUN) {
        mayHaveRun = fields.number() != 0;
      } else if (fields.tag() == REASON) {
        reason = fields.text();
      }
    }
    Status known = exact != null ? exact : status != null ? status : Status.INTERNAL;
    return new Failure(known, mayHaveRun, reason, null);
  }

  private static @Nullable Status statusOf(long code) {
    Status[] statuses = Status.values();
    return code >= 1 && code <= statuses.length ? statuses[(int) code - 1] : null;
  }
}
