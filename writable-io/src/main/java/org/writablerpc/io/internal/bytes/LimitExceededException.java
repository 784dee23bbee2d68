package org.writablerpc.io.internal.bytes;

import java.io.IOException;

/** A value is well formed, but larger or deeper than a limit allows. */
public final class LimitExceededException extends IOException {
  private static final long serialVersionUID = 1L;

  private final boolean outputFull;

  /** The message should give the size, the limit and what can be changed. */
  public LimitExceededException(String message) {
    this(message, false);
  }

  LimitExceededException(String message, boolean outputFull) {
    super(message);
    this.outputFull = outputFull;
  }

  /** Whether the limit is that of the sink, about which only its owner can advise. */
  public boolean isOutputFull() {
    return outputFull;
  }

  /** Returns an exception of the same kind with another message. */
  public LimitExceededException withMessage(String message) {
    return new LimitExceededException(message, outputFull);
  }
}
