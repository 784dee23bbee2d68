package org.writablerpc.client;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.writablerpc.testing.Eventually.eventually;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.writablerpc.core.Idempotent;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.ChildJvm;

/** A server with default settings in a JVM of its own, whose record of calls outlives it. */
final class ServerProcess implements AutoCloseable {
  static final int MOST_CALLS = 1 << 21;

  /** Each call has a number of its own, and takes a millisecond. */
  public interface Ledger {
    void plain(int call);

    @Idempotent
    void idempotent(int call);

    /** Ends only when the server is told to stop. */
    CompletableFuture<Void> held(int call);

    @Idempotent
    CompletableFuture<Void> heldIdempotent(int call);
  }

  private final Path folder;
  private final ByteBuffer runs;
  private final ChildJvm jvm;

  ServerProcess(Path parent, int port) throws IOException {
    folder = Files.createTempDirectory(parent, "server");
    runs = mapRuns(folder);
    jvm = new ChildJvm(folder, ServerProcess.class, "-Xmx128m", "-Dport=" + port);
  }

  /** Waits until it listens. */
  InetSocketAddress address() throws IOException {
    Path port = folder.resolve("port");
    eventually("the server listens", () -> Files.exists(port));
    return InetSocketAddress.createUnresolved(
        "127.0.0.1", Integer.parseInt(Files.readString(port)));
  }

  int runsOf(int call) {
    return runs.get(call);
  }

  /** Has it close its server, and waits for the JVM to end. */
  void stop() throws IOException, InterruptedException {
    Files.createFile(folder.resolve("stop"));
    jvm.assertEndsWell();
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    jvm.close();
  }

  private static ByteBuffer mapRuns(Path folder) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve("runs"), CREATE, READ, WRITE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, MOST_CALLS);
    }
  }

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Recorder recorder = new Recorder(mapRuns(folder));
    try (RpcServer server = RpcServer.builder()
        .bind("127.0.0.1", Integer.getInteger("port"))
        .register(Ledger.class, recorder)
        .start()) {
      Path port =
          Files.writeString(folder.resolve("next"), "" + server.address().getPort());
      Files.move(port, folder.resolve("port"));
      ProcessHandle test = ProcessHandle.current().parent().orElseThrow();
      while (!Files.exists(folder.resolve("stop")) && test.isAlive()) {
        LockSupport.parkNanos(10_000_000);
      }
      recorder.stopping.complete(null);
    }
  }

  private static final class Recorder implements Ledger {
    final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private final ByteBuffer runs;

    Recorder(ByteBuffer runs) {
      this.runs = runs;
    }

    @Override
    public void plain(int call) {
      synchronized (this) {
        runs.put(call, (byte) (runs.get(call) + 1));
      }
      LockSupport.parkNanos(1_000_000);
    }

    @Override
    public void idempotent(int call) {
      plain(call);
    }

    @Override
    public CompletableFuture<Void> held(int call) {
      plain(call);
      return stopping.copy();
    }

    @Override
    public CompletableFuture<Void> heldIdempotent(int call) {
      return held(call);
    }
  }
}
