package org.writablerpc.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Another JVM on this one's class path and transport, for what concerns a whole process. */
public final class ChildJvm implements AutoCloseable {
  private static final String NO_EPOLL = "org.writablerpc.internal.io.netty.transport.noNative";
  private static final long LIMIT_SECONDS = 50;

  private final Process process;
  private final Path output;

  /** Starts a main class with the folder as its one argument. */
  public ChildJvm(Path folder, Class<?> main, String... options) throws IOException {
    this(List.of(), folder, main, options);
  }

  /** Starts one that may have only so many files and sockets open. */
  public static ChildJvm withDescriptors(int limit, Path folder, Class<?> main) throws IOException {
    return new ChildJvm(
        List.of("sh", "-c", "ulimit -n " + limit + " && exec \"$@\"", "sh"), folder, main);
  }

  private ChildJvm(List<String> launcher, Path folder, Class<?> main, String... options)
      throws IOException {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-D" + NO_EPOLL + "=" + Boolean.getBoolean(NO_EPOLL),
        "-cp",
        System.getProperty("java.class.path")));
    command.addAll(List.of(options));
    command.addAll(List.of(main.getName(), folder.toString()));
    output = folder.resolve("output");
    process = new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(output.toFile())
        .start();
  }

  /** Runs a main class that makes its own assertions, and returns what it printed. */
  public static String run(Path folder, Class<?> main, String... options) throws Exception {
    try (ChildJvm child = new ChildJvm(folder, main, options)) {
      child.assertEndsWell();
      return child.output();
    }
  }

  public void assertEndsWell() throws InterruptedException {
    boolean ended = process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS);
    assertTrue(ended, () -> "The JVM never ended: " + output());
    assertEquals(0, process.exitValue(), this::output);
  }

  /** All that it has printed so far. */
  public String output() {
    try {
      return Files.readString(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
