package org.writablerpc.benchmarks.wide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import org.writablerpc.benchmarks.data.Blobs;
import org.writablerpc.benchmarks.data.Item;
import org.writablerpc.benchmarks.wide.Row.Call;

/** The rows that need another JVM: the command line's, and NIO's. */
final class Processes {
  private Processes() {}

  private static final int JSON_BYTES_PER_ITEM = 48;

  static final List<Row> CLI_QUERIES = List.of(
      new Row("wrpc health", (rig, size) -> Call.expecting("SERVING", wrpc(rig, "", "health"))),
      new Row(
          "wrpc describe",
          (rig, size) -> new Call(
              wrpc(rig, "", "describe", "Mirror"),
              text -> text.toString().contains("byte[] bytes("))));

  static final List<Row> CLI_CALLS = List.of(
      new Row("wrpc call, Base64", (rig, size) -> call(rig, "bytes", base64(size))),
      new Row("wrpc call, records", (rig, size) -> call(rig, "records", records(size))));

  /** Prints the plain call's nanoseconds, for {@link #onNio}. */
  public static void main(String[] args) {
    Meter meter = Meter.valueOf(args[0]);
    Demand demand = Demand.valueOf(args[1]);
    // The other rows run in a JVM that earlier rows have warmed.
    demand.nanos(meter, Features.PLAIN);
    System.out.println(demand.nanos(meter, Features.PLAIN));
  }

  /** Times the plain call in a JVM like this one, but where Netty may not load epoll. */
  static double onNio(Meter meter, Demand demand) {
    List<String> words = new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    words.addAll(List.of(
        "-Dorg.writablerpc.internal.io.netty.transport.noNative=true",
        "-cp",
        System.getProperty("java.class.path")));
    words.addAll(List.of(Processes.class.getName(), meter.name(), demand.name()));
    try {
      return Double.parseDouble(java(words, ""));
    } catch (IOException | InterruptedException e) {
      System.err.printf("NIO failed for %s: %s%n", demand.label, e);
      return Double.NaN;
    }
  }

  private static String base64(int size) {
    return '"' + Base64.getEncoder().encodeToString(Blobs.random(size / 4 * 3)) + '"';
  }

  private static String records(int size) {
    return Item.samples(1 + size / JSON_BYTES_PER_ITEM).stream()
        .map(item -> "{\"id\":%s,\"quantity\":%s,\"name\":\"%s\"}"
            .formatted(item.id(), item.quantity(), item.name()))
        .collect(joining(",", "[", "]"));
  }

  private static Call call(Rig rig, String method, String json) throws IOException {
    return Call.expecting(json, wrpc(rig, "[" + json + "]", "call", "Mirror." + method, "-"));
  }

  private static Callable<String> wrpc(Rig rig, String input, String command, String... rest)
      throws IOException {
    var server = (InetSocketAddress) rig.serve(Mirror.class, Mirror.service())[0];
    String jar = System.getProperty("benchmarks.target") + "/../../extras/rpc-cli/target/wrpc.jar";
    List<String> words = new ArrayList<>(List.of("-jar", jar, command));
    words.add(server.getHostString() + ":" + server.getPort());
    words.addAll(List.of(rest));
    return () -> java(words, input);
  }

  /** Runs a JVM to its end, and returns what it printed. */
  private static String java(List<String> words, String input)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(words);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Process process = new ProcessBuilder(command)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("The JVM exited with " + process.exitValue());
    }
    return output.strip();
  }
}
