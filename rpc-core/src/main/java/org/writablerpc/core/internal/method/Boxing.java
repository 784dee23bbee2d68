package org.writablerpc.core.internal.method;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.writablerpc.io.internal.classes.ClassNames;
import org.writablerpc.io.internal.types.Types;

/** A primitive and its box travel alike, so a parameter may change from one to the other. */
public final class Boxing {
  private Boxing() {}

  /**
   * Returns a {@linkplain RemoteMethod#signature signature} with a box for each primitive. A call
   * that finds no method of its own signature goes to the one that this makes equal, unless either
   * side has several.
   */
  public static String boxed(String signature) {
    int open = signature.indexOf('(');
    int close = signature.lastIndexOf(')');
    if (open < 0 || close < open) {
      return signature;
    }
    return Stream.of(signature.substring(open + 1, close).split(",", -1))
        .map(name -> {
          Class<?> type = name.contains(".") ? null : ClassNames.builtIn(name);
          return type == null ? name : Types.box(type).getName();
        })
        .collect(
            Collectors.joining(",", signature.substring(0, open + 1), signature.substring(close)));
  }
}
