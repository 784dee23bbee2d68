package org.writablerpc.core;

/** Why a call failed. Whether it may have run all the same is {@link RpcException#mayHaveRun}. */
public enum Status {
  // The order is part of the wire protocol: add at the end.

  /** The server could not be reached, or the connection was lost. */
  UNAVAILABLE,
  /** The call's time ran out. */
  DEADLINE_EXCEEDED,
  /** The caller gave up: it was interrupted or cancelled, or its proxy was stopped. */
  CANCELLED,
  /** The server or the client has no room for the call now. */
  OVERLOADED,
  /** The caller did not prove who it is. */
  UNAUTHENTICATED,
  /** The caller may not call this method. */
  PERMISSION_DENIED,
  /** The server has no protocol of that name. */
  NO_SUCH_PROTOCOL,
  /** The server's protocol has no method of that name and those parameter types. */
  NO_SUCH_METHOD,
  /** The server has the protocol, or the wire format, only in other versions. */
  VERSION_MISMATCH,
  /** A request or reply is larger or deeper than a limit allows. */
  TOO_LARGE,
  /** A value could not be written or read. */
  BAD_DATA,
  /** The handler threw an exception that cannot be thrown at the caller as its own type. */
  APPLICATION_ERROR,
  /** Something went wrong in the framework. */
  INTERNAL,

  // Only an application gives these, and none is retried.

  /** What the call refers to does not exist. */
  NOT_FOUND,
  /** What the call would create exists already. */
  ALREADY_EXISTS,
  /** An argument is wrong, whatever the state of the application. */
  INVALID_ARGUMENT,
  /** The application is not in the state that the call needs. */
  FAILED_PRECONDITION,
  /** The call lost to a concurrent change. */
  CONFLICT,
  /** The caller has used up a quota or a rate limit. */
  RESOURCE_EXHAUSTED
}
