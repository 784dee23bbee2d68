package org.writablerpc.core.protocol;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.writablerpc.core.RpcException;

/**
 * Tells the {@link RpcException} that a call failed with from one that a handler made. Only the
 * latter may give its status to the handler's own call.
 */
public final class CallFailures {
  private static final VarHandle OF_CALL = findField();

  private CallFailures() {}

  private static VarHandle findField() {
    try {
      return MethodHandles.privateLookupIn(RpcException.class, MethodHandles.lookup())
          .findVarHandle(RpcException.class, "ofCall", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("RpcException has no field for its origin", e);
    }
  }

  /** Notes that a call, or one of its streams, has failed with this exception. */
  public static RpcException mark(RpcException failure) {
    OF_CALL.setVolatile(failure, true);
    return failure;
  }

  public static boolean includes(RpcException exception) {
    return (boolean) OF_CALL.getVolatile(exception);
  }
}
