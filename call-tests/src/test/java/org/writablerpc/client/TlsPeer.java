package org.writablerpc.client;

import static org.writablerpc.testing.Eventually.eventually;

import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Tls;
import org.writablerpc.internal.io.netty.handler.ssl.JdkSslContext;
import org.writablerpc.internal.io.netty.handler.ssl.SslContextBuilder;
import org.writablerpc.internal.io.netty.handler.ssl.SslProvider;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.ChildJvm;
import org.writablerpc.testing.Pki;

/** A JVM with TLS settings of its own, which serves and calls as a test tells it to. */
final class TlsPeer implements AutoCloseable {
  /** What the test can ask for, over a connection without TLS. */
  interface Orders {
    /** Serves {@link Freight} and returns the port. */
    int serve(Side side) throws IOException;

    /** Makes the client that the methods below use, and returns OK or why its first call failed. */
    String connect(int port);

    CompletableFuture<Integer> download(int bytes);

    CompletableFuture<Integer> upload(int bytes);

    /** Downloads a stream of items of 64 KiB, and returns how many came. */
    long downloadItems(int count);
  }

  /** How the JVM's server differs from the plainest one. */
  enum Side {
    PLAIN,
    MUTUAL,
    WITH_ITS_OWN_CONTEXT,
    WITHOUT_PINGS
  }

  final Orders orders;

  private final ChildJvm jvm;
  private final RpcClient client;

  /** Each setting is a JVM option, or else a line of security properties. */
  TlsPeer(Path parent, String... settings) throws IOException {
    Path folder = Files.createTempDirectory(parent, "peer");
    X509Bundle own = Pki.issue(Pki.server());
    Files.writeString(folder.resolve("own"), own.getCertificatePEM() + own.getPrivateKeyPEM());
    Files.writeString(folder.resolve("root"), Pki.ROOT.getCertificatePEM());
    List<String> options = new ArrayList<>();
    List<String> security = new ArrayList<>();
    for (String setting : settings) {
      (setting.startsWith("-") ? options : security).add(setting);
    }
    options.add("-Djava.security.properties=" + Files.write(folder.resolve("security"), security));
    jvm = new ChildJvm(folder, Child.class, options.toArray(String[]::new));
    try {
      Path port = folder.resolve("port");
      eventually("the JVM listens", () -> Files.exists(port));
      client = RpcClient.builder()
          .address(loopback(Integer.parseInt(Files.readString(port))))
          .build();
    } catch (IOException | RuntimeException | AssertionError e) {
      jvm.close();
      throw e;
    }
    orders = client.proxy(Orders.class);
  }

  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  String log() {
    return jvm.output();
  }

  @Override
  public void close() {
    client.close();
    jvm.close();
  }

  static final class Child implements Orders {
    private final Path folder;
    private volatile Freight freight;

    private Child(Path folder) {
      this.folder = folder;
    }

    public static void main(String[] args) throws Exception {
      Path folder = Path.of(args[0]);
      RpcServer server =
          RpcServer.builder().register(Orders.class, new Child(folder)).start();
      Path draft =
          Files.writeString(folder.resolve("draft"), "" + server.address().getPort());
      Files.move(draft, folder.resolve("port"), StandardCopyOption.ATOMIC_MOVE);
      // The pipe closes if the test's JVM dies.
      System.in.read();
      System.exit(1);
    }

    private Tls.Builder files() {
      return Tls.builder()
          .trust(folder.resolve("root"))
          .identity(folder.resolve("own"), folder.resolve("own"));
    }

    private Tls.Builder context() throws IOException {
      var fromFiles = (JdkSslContext) SslContextBuilder.forServer(
              folder.resolve("own").toFile(), folder.resolve("own").toFile())
          .sslProvider(SslProvider.JDK)
          .build();
      return Tls.builder().context(fromFiles.context());
    }

    @Override
    public int serve(Side side) throws IOException {
      RpcServer.Builder server = Freight.server().tls(files().build());
      switch (side) {
        case PLAIN -> {}
        case MUTUAL -> server.tls(files().requireClientCertificate().build());
        case WITH_ITS_OWN_CONTEXT -> server.tls(context().build());
        case WITHOUT_PINGS -> server.wire(WireWithoutPings.create());
      }
      return server.start().address().getPort();
    }

    @Override
    public String connect(int port) {
      freight = RpcClient.builder()
          .address(loopback(port))
          .tls(files().build())
          .build()
          .proxy(Freight.class);
      try {
        freight.ping();
        return "OK";
      } catch (RpcException e) {
        return e.getMessage();
      }
    }

    @Override
    public CompletableFuture<Integer> download(int bytes) {
      return freight.get(bytes).thenApply(got -> got.length);
    }

    @Override
    public CompletableFuture<Integer> upload(int bytes) {
      return freight.put(new byte[bytes]);
    }

    @Override
    public long downloadItems(int count) {
      try (var items = freight.items(count)) {
        return items.filter(item -> item.length == Freight.ITEM_BYTES).count();
      }
    }
  }
}
