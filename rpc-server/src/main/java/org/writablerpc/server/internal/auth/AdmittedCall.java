package org.writablerpc.server.internal.auth;

import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.server.internal.routing.ServedMethod;

/** What authentication needs of a call. Accessed only on the event loop. */
public interface AdmittedCall {
  /** The loop's time when the call arrived. */
  long arrivedAt();

  /** Returns the method if the call has a stream, and else null. */
  @Nullable
  ServedMethod streamingMethod();

  /** Lets the call go on, now that its caller is known. */
  void start(@Nullable Principal caller);

  /** Ends the call in place of {@link #start}. */
  void deny(Failure failure);

  /** Ends the call for the client, without waiting for the handler. */
  void abandon(Status status, String reason);
}
