package org.writablerpc.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call failed. The message names the method, the peer and the cause.
 *
 * <p>Where the method declares {@link java.io.IOException}, this arrives as the cause of one.
 *
 * <p>A handler or a server's interceptor may throw one of its own to choose the status and the
 * message that the caller gets.
 */
public final class RpcException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Status status;
  private final boolean mayHaveRun;

  // CallFailures sets this field by name, which keeps it out of the public API.
  @SuppressWarnings("UnusedVariable")
  private volatile boolean ofCall;

  /**
   * Describes a refusal. Thrown on a server, it reaches the caller as a call that may have run if
   * the handler had begun, and else as one that never ran.
   */
  public RpcException(Status status, String message) {
    this(status, message, false, null);
  }

  /** Describes any failed call. */
  public RpcException(
      Status status, String message, boolean mayHaveRun, @Nullable Throwable cause) {
    super(message, cause);
    this.status = Objects.requireNonNull(status, "status");
    this.mayHaveRun = mayHaveRun;
  }

  /** The kind of failure. */
  public Status status() {
    return status;
  }

  /** False only if the handler certainly never started and never will, so a retry is safe. */
  public boolean mayHaveRun() {
    return mayHaveRun;
  }
}
