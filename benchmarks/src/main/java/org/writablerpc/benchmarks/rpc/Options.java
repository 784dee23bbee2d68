package org.writablerpc.benchmarks.rpc;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.writablerpc.benchmarks.rpc.load.Workload;

/** The command line. */
record Options(
    List<Workload> workloads,
    List<Column> columns,
    int rounds,
    Duration roundTime,
    Duration warmUpLimit,
    List<String> serverFlags,
    List<String> clientFlags,
    @Nullable Path chart) {

  static final String USAGE = """
      Usage: benchmarks/run [--no-build] rpc [options]
        --workloads A,B    of %s (default: all)
        --peers A,B        of %s
                           (default: all but hand_coded, those with TLS, and ours on Hadoop's wire)
        --rounds N         rounds to take the median of (default: 5)
        --seconds S        length of a round (default: 0.4)
        --warm-up S        longest warm-up of one peer on one workload (default: 30)
        --chart FILE       draws the ratios to the best peer there, as SVG
        --jvm FLAG         a flag for both JVMs; may be repeated
        --server-jvm FLAG  a flag for the server's JVM only
        --client-jvm FLAG  a flag for the client's JVM only
      """.formatted(names(Workload.values()), names(Column.values()));

  /** Throws an {@link IllegalArgumentException} that names the argument at fault. */
  static Options parse(List<String> arguments) {
    List<Workload> workloads = List.of(Workload.values());
    List<Column> columns =
        Arrays.stream(Column.values()).filter(Column::isDefault).toList();
    int rounds = 5;
    Duration roundTime = Duration.ofMillis(400);
    Duration warmUpLimit = Duration.ofSeconds(30);
    List<String> serverFlags = new ArrayList<>();
    List<String> clientFlags = new ArrayList<>();
    Path chart = null;

    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String option = rest.next();
      switch (option) {
        case "--workloads" -> workloads = select(Workload.values(), value(option, rest));
        case "--peers" -> columns = select(Column.values(), value(option, rest));
        case "--rounds" -> rounds = (int) number(option, rest, 1);
        case "--seconds" -> roundTime = seconds(number(option, rest, 0.01));
        case "--warm-up" -> warmUpLimit = seconds(number(option, rest, 0));
        case "--chart" -> chart = Path.of(value(option, rest));
        case "--server-jvm" -> serverFlags.add(value(option, rest));
        case "--client-jvm" -> clientFlags.add(value(option, rest));
        case "--jvm" -> {
          String flag = value(option, rest);
          serverFlags.add(flag);
          clientFlags.add(flag);
        }
        default -> throw new IllegalArgumentException("Unknown option " + option);
      }
    }
    if (columns.stream().noneMatch(runsAnyOf(workloads))) {
      throw new IllegalArgumentException("None of %s runs any of %s".formatted(columns, workloads));
    }
    return new Options(
        workloads, columns, rounds, roundTime, warmUpLimit, serverFlags, clientFlags, chart);
  }

  private static Predicate<Column> runsAnyOf(List<Workload> workloads) {
    return column -> workloads.stream().anyMatch(column::runs);
  }

  private static String value(String option, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return rest.next();
  }

  private static double number(String option, Iterator<String> rest, double least) {
    String text = value(option, rest);
    if (!text.matches("\\d*\\.?\\d+") || Double.parseDouble(text) < least) {
      throw new IllegalArgumentException(
          "%s needs a number of at least %s, not %s".formatted(option, least, text));
    }
    return Double.parseDouble(text);
  }

  private static Duration seconds(double seconds) {
    return Duration.ofMillis(Math.round(seconds * 1000));
  }

  private static <T> List<T> select(T[] choices, String names) {
    return Arrays.stream(names.split(",", -1))
        .distinct()
        .map(name -> Arrays.stream(choices)
            .filter(choice -> choice.toString().equals(name))
            .findAny()
            .orElseThrow(() -> new IllegalArgumentException(
                "'%s' is not one of %s".formatted(name, names(choices)))))
        .toList();
  }

  private static String names(Object[] choices) {
    return Arrays.stream(choices).map(Object::toString).collect(Collectors.joining(", "));
  }
}
