package org.writablerpc.server.internal.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.Failure;

/**
 * The methods that one target leads to. There is one, unless the wire leaves overloads to the
 * arguments or the server lacks the target.
 */
public final class Route {
  final byte[] target;
  private final List<ServedMethod> methods = new ArrayList<>(1);

  /** Null unless the server lacks the target. */
  private final @Nullable Function<Predicate<ServedMethod>, Failure> explanation;

  Route(byte[] target) {
    this.target = target;
    explanation = null;
  }

  /** Makes a route that leads to no method. */
  Route(Function<Predicate<ServedMethod>, Failure> explanation) {
    target = new byte[0];
    this.explanation = explanation;
  }

  public List<ServedMethod> methods() {
    return methods;
  }

  /** Says what the server has in place of a target that it lacks, among the permitted methods. */
  public Failure explainMissing(Predicate<ServedMethod> permitted) {
    return Objects.requireNonNull(explanation).apply(permitted);
  }

  void add(ServedMethod method) {
    for (int i = 0; i < methods.size(); i++) {
      ServedMethod other = methods.get(i);
      if (other.target.signature().equals(method.target.signature())) {
        methods.set(i, supersedes(method, other) ? method : other);
        return;
      }
    }
    methods.add(method);
  }

  /** An interface lists a method again when it narrows the types of one that it inherits. */
  private static boolean supersedes(ServedMethod one, ServedMethod other) {
    return one.target.equals(other.target)
        ? one.remote.overrides(other.remote)
        : one.target.version() > other.target.version();
  }
}
