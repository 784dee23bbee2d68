package org.writablerpc.cli;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.cli.internal.classes.Mirror;
import org.writablerpc.cli.internal.json.Arguments;
import org.writablerpc.cli.internal.text.Mistake;
import org.writablerpc.cli.internal.text.Names;
import org.writablerpc.cli.internal.text.Signatures;
import org.writablerpc.core.builtin.MethodDescription;
import org.writablerpc.core.builtin.ProtocolDescription;

/** The methods that a name may mean, of which the arguments choose one. */
final class Overloads {
  @SuppressWarnings("ArrayRecordComponent") // They are passed on as they are.
  record Choice(
      MethodDescription described, Method method, @Nullable Object[] values) {}

  private final List<MethodDescription> candidates;

  /** Takes the parameters, if there are any, as in {@code (long,long)}. */
  Overloads(ProtocolDescription protocol, String name, @Nullable String parameters) {
    Function<MethodDescription, String> spell =
        parameters == null ? MethodDescription::name : Signatures::key;
    String wanted = name + (parameters == null ? "" : parameters.replace(" ", ""));
    candidates = protocol.methods().stream()
        .filter(each -> spell.apply(each).equals(wanted))
        .toList();
    if (candidates.isEmpty()) {
      throw Names.unknown(
          Names.simple(protocol.name()) + " method",
          wanted,
          protocol.methods().stream().map(spell).toList());
    }
  }

  Choice choose(Arguments json, Mirror mirror) {
    List<Choice> fitting = new ArrayList<>();
    Map<String, Mistake> misfits = new LinkedHashMap<>();
    for (MethodDescription candidate : candidates) {
      try {
        if (candidate.parameters().size() == json.count()) {
          Method method = mirror.declare(candidate);
          fitting.add(new Choice(candidate, method, json.readFor(method, mirror)));
        }
      } catch (Mistake e) {
        misfits.put(Signatures.key(candidate), e);
      }
    }
    if (fitting.size() == 1) {
      return fitting.get(0);
    } else if (fitting.size() > 1) {
      throw new Mistake("The arguments fit "
          + keys(fitting.stream().map(Choice::described), " and ") + "; name one of those");
    } else if (misfits.size() == 1) {
      throw misfits.values().iterator().next();
    } else if (misfits.isEmpty()) {
      throw new Mistake("%d argument%s cannot fit %s"
          .formatted(
              json.count(), json.count() == 1 ? "" : "s", keys(candidates.stream(), " or ")));
    }
    throw new Mistake("The arguments fit none of " + String.join(", ", misfits.keySet())
        + "; name one to see why");
  }

  private static String keys(Stream<MethodDescription> methods, String between) {
    return methods.map(Signatures::key).collect(Collectors.joining(between));
  }
}
