package org.writablerpc.server;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.transport.CallFields;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.transport.Payload;

/**
 * A call for one of several overloads, which only the class names among its arguments tell apart.
 *
 * <p>Invariant: an argument is decoded only as that of an overload that the caller may call.
 */
final class OverloadedCall extends HandlerCall {
  private final List<ServedMethod> overloads;
  private final List<ServedMethod> permitted = new ArrayList<>();

  OverloadedCall(
      ServerConnection connection,
      int id,
      List<ServedMethod> overloads,
      Payload payload,
      CallFields fields) {
    super(connection, id, overloads.get(0), payload, fields);
    this.overloads = overloads;
  }

  @Override
  boolean mayCall() {
    for (ServedMethod overload : overloads) {
      method = overload;
      if (super.mayCall()) {
        permitted.add(overload);
      }
    }
    return !permitted.isEmpty();
  }

  @Override
  @Nullable
  Object @Nullable [] readArguments(Payload payload) throws IOException {
    for (ServedMethod overload : permitted) {
      method = overload;
      @Nullable Object[] arguments = super.readArguments(payload);
      if (arguments != null) {
        return arguments;
      }
    }
    return null;
  }

  @Override
  Failure noSuchOverload() {
    return permitted.size() < overloads.size()
        ? Services.NOT_PERMITTED
        : Services.lacksOverload(overloads);
  }
}
