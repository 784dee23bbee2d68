package org.writablerpc.cli.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Short forms of class names, and what to say of a name that is not known. */
public final class Names {
  private static final int MOST_LISTED = 12;

  private Names() {}

  /** The name without its package and enclosing classes. */
  public static String simple(String name) {
    return name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
  }

  /** The name that is exactly the wanted one, or else those that end in it. */
  public static List<String> matching(String wanted, Collection<String> names) {
    String ending = "." + wanted.replace('$', '.');
    return names.contains(wanted)
        ? List.of(wanted)
        : names.stream()
            .filter(name -> ("." + name.replace('$', '.')).endsWith(ending))
            .distinct()
            .toList();
  }

  /** The one name that matches; {@code what} is such as "protocol". */
  public static String find(String what, String wanted, Collection<String> names) {
    List<String> found = matching(wanted, names);
    if (found.size() == 1) {
      return found.get(0);
    }
    throw found.isEmpty()
        ? unknown(what, wanted, names)
        : new Mistake("The %s \"%s\" could be %s; give more of its name"
            .formatted(what, wanted, String.join(" or ", found)));
  }

  /** Suggests the nearest name if one is near, and else lists some. */
  public static Mistake unknown(String what, String wanted, Collection<String> names) {
    String start = "There is no %s \"%s\"".formatted(what, wanted);
    Optional<String> nearest = names.stream()
        .min(Comparator.comparingInt(name -> distance(wanted, name)))
        .filter(name -> distance(wanted, name) <= Math.max(2, simple(wanted).length() / 3));
    if (nearest.isPresent()) {
      return new Mistake(start + "; did you mean " + nearest.get() + "?");
    }
    List<String> distinct = names.stream().distinct().toList();
    String some = distinct.stream().limit(MOST_LISTED).collect(Collectors.joining(", "));
    return new Mistake(start
        + (distinct.isEmpty() ? ", nor any other" : "; choose from " + some)
        + (distinct.size() > MOST_LISTED ? " and more" : ""));
  }

  private static int distance(String one, String other) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(simple(one).toLowerCase(Locale.ROOT), simple(other).toLowerCase(Locale.ROOT));
  }
}
