package org.writablerpc.core.internal.nativewire;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.FrameType;
import org.writablerpc.core.internal.transport.Payload;
import org.writablerpc.io.internal.bytes.ByteSink;

/** The fields of a FAILURE or REFUSED frame. */
final class FailureFrames {
  private static final int STATUS = 1;
  private static final int MAY_HAVE_RUN = 2;
  private static final int REASON = 3;
  private static final int EXACT_STATUS = 4;

  /** At three bytes a char, this keeps the fields far below their limit. */
  private static final int MAX_REASON_CHARS = 4000;

  /** An upper bound on the prefix and on the fields, apart from the reason's text. */
  private static final int OTHER_BYTES = 58;

  private FailureFrames() {}

  /** Returns a FAILURE frame to which an exception's body may be added. */
  static ByteSink write(Failure failure, int limit) {
    try {
      return fields(FrameType.FAILURE, failure, limit).body(limit);
    } catch (IOException e) {
      throw new UncheckedIOException("A failure is cut to fit the limit", e);
    }
  }

  /** The reason is cut to fit, at three bytes a char. */
  @SuppressWarnings("EnumOrdinal") // The order is the specification.
  static FrameWriter fields(FrameType type, Failure failure, int limit) {
    int room = Math.min(MAX_REASON_CHARS, (limit - OTHER_BYTES) / 3);
    String reason = failure.reason();
    String text = reason.length() <= room ? reason : reason.substring(0, room) + "...";
    FrameWriter frame = new FrameWriter(type, text.length() + OTHER_BYTES)
        .field(STATUS, failure.basicStatus().ordinal() + 1)
        .field(MAY_HAVE_RUN, failure.mayHaveRun() ? 1 : 0)
        .field(REASON, text);
    return failure.status() == failure.basicStatus()
        ? frame
        : frame.field(EXACT_STATUS, failure.status().ordinal() + 1);
  }

  /** Reads the fields. What is missing or unknown is taken for the worst. */
  static Failure read(Payload payload) throws IOException {
    Status status = null;
    Status exact = null;
    boolean mayHaveRun = true;
    String reason = "the server gave no reason";
    for (FieldReader fields = new FieldReader(payload); fields.next(); ) {
      switch (fields.tag()) {
        case STATUS -> status = statusOf(fields.number());
        case EXACT_STATUS -> exact = statusOf(fields.number());
        case MAY_HAVE_RUN -> mayHaveRun = fields.number() != 0;
        case REASON -> reason = fields.text();
        default -> {}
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
