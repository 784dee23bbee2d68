package org.writablerpc.core.internal.call;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** A call's headers, as a map that is copied rather than changed. */
public final class Headers {
  private Headers() {}

  /** A copy with one header set. */
  public static Map<String, String> with(Map<String, String> headers, String name, String value) {
    Objects.requireNonNull(value, "value");
    if (name.isEmpty() || name.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "A header's name must not be empty or contain NUL: \"" + Printable.of(name) + "\"");
    }
    Map<String, String> copy = new LinkedHashMap<>(headers);
    copy.put(name, value);
    return copy;
  }
}
