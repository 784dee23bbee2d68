package org.writablerpc.io.internal.declared;

import java.io.IOException;
import java.lang.reflect.Type;

/** A type has no encoding. The message says why, and what to do. */
public final class Unsendable extends IOException {
  private static final long serialVersionUID = 1L;

  Unsendable(Type type, String reason) {
    super(type.getTypeName() + " cannot be sent: " + reason);
  }
}
