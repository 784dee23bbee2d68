package org.writablerpc.benchmarks.wide;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import org.writablerpc.benchmarks.data.Blobs;
import org.writablerpc.benchmarks.rpc.peers.Certificate;
import org.writablerpc.benchmarks.wide.Row.Call;
import org.writablerpc.client.RPC;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.Deduplicated;
import org.writablerpc.core.Invocation;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.Tls;
import org.writablerpc.hadoop.HadoopIpc;
import org.writablerpc.server.Tokens;

/** The rows that echo bytes, each with one feature in use. */
final class Features {
  private Features() {}

  /** The protocol, whose default methods are the handlers. */
  public interface Echo {
    default byte[] echo(byte[] bytes) {
      return bytes;
    }

    default CompletableFuture<byte[]> later(byte[] bytes) {
      return CompletableFuture.completedFuture(bytes);
    }

    @Deduplicated
    default byte[] once(byte[] bytes) {
      return bytes;
    }

    default byte[] forTenant(byte[] bytes) {
      return "acme".equals(RpcContext.current().header("tenant")) ? bytes : new byte[0];
    }

    default byte[] refuse(byte[] bytes) throws Refusal {
      throw new Refusal(String.valueOf(bytes.length));
    }
  }

  /** A declared exception. */
  public static final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    public Refusal(String message) {
      super(message);
    }
  }

  private interface Setting {
    void apply(Rig rig) throws Exception;
  }

  static final Row PLAIN = calling("blocking", Echo::echo);
  static final Row FUTURE = calling("future", (echo, bytes) -> echo.later(bytes).join());
  static final Row DEDUPLICATED = calling("deduplicated", Echo::once);
  static final Row TLS = with("TLS", Features::tls);
  static final Row UNIX = with("Unix socket", Features::unixSocket);
  static final Row HADOOP = with("Hadoop's wire", rig -> {
    rig.server.wire(new HadoopIpc());
    rig.client.wire(new HadoopIpc());
  });

  static final List<Row> ROWS = List.of(
      FUTURE,
      new Row("exception", Features::refusal),
      calling("header", (echo, bytes) -> RPC.withHeader(echo, "tenant", "acme").forTenant(bytes)),
      calling(
          "timeout view",
          (echo, bytes) -> RPC.withTimeout(echo, Duration.ofSeconds(9)).echo(bytes)),
      new Row("new proxy", Features::newProxy),
      with("client interceptor", rig -> rig.client.intercept(Invocation::proceed)),
      with("server interceptor", rig -> rig.server.intercept(Invocation::proceed)),
      with("token", rig -> {
        rig.server.authenticate(Tokens.fixed(Map.of("Ada", "the benchmark's token")));
        rig.client.token(() -> "the benchmark's token");
      }),
      DEDUPLICATED,
      with("three servers", rig -> rig.servers = 3),
      TLS,
      HADOOP,
      UNIX,
      with("executor", rig -> rig.server.executor(threads(rig, "newCachedThreadPool"))));

  static final List<Row> ON_VIRTUAL_THREADS = Runtime.version().feature() < 21
      ? List.of()
      : List.of(
          with("virtual caller", rig -> rig.callers = virtualThreads(rig)),
          with("virtual handlers", rig -> rig.server.executor(virtualThreads(rig))));

  private static Row calling(String name, BiFunction<Echo, byte[], byte[]> method) {
    return new Row(name, (rig, size) -> {
      Echo echo = rig.connect(Echo.class, new Echo() {});
      byte[] bytes = Blobs.random(size);
      return Call.expecting(bytes, () -> method.apply(echo, bytes));
    });
  }

  private static Row with(String name, Setting setting) {
    return new Row(name, (rig, size) -> {
      setting.apply(rig);
      return PLAIN.setup().prepare(rig, size);
    });
  }

  private static Call newProxy(Rig rig, int size) throws IOException {
    RpcClient client = rig.clientOf(Echo.class, new Echo() {});
    byte[] bytes = Blobs.random(size);
    return Call.expecting(bytes, () -> client.proxy(Echo.class).echo(bytes));
  }

  private static Call refusal(Rig rig, int size) throws IOException {
    Echo echo = rig.connect(Echo.class, new Echo() {});
    byte[] bytes = Blobs.random(size);
    return Call.expecting(String.valueOf(size), () -> {
      try {
        return echo.refuse(bytes);
      } catch (Refusal e) {
        return e.getMessage();
      }
    });
  }

  private static void tls(Rig rig) throws IOException {
    Certificate made = Certificate.make();
    rig.server.tls(Tls.builder().identity(made.chain(), made.key()).build());
    rig.client.tls(Tls.builder().trust(made.chain()).build());
  }

  private static void unixSocket(Rig rig) throws IOException {
    Path folder = Files.createTempDirectory("benchmark");
    folder.toFile().deleteOnExit();
    rig.server.bind(UnixDomainSocketAddress.of(folder.resolve("socket")));
  }

  private static ExecutorService virtualThreads(Rig rig) throws ReflectiveOperationException {
    return threads(rig, "newVirtualThreadPerTaskExecutor");
  }

  /** By name, because this is compiled for Java 17. */
  private static ExecutorService threads(Rig rig, String factory)
      throws ReflectiveOperationException {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod(factory).invoke(null);
    rig.onClose(threads::shutdown);
    return threads;
  }
}
