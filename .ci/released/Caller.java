import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Scanner;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.writablerpc.client.RPC;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.builtin.Catalog;
import org.writablerpc.core.builtin.Health;
import org.writablerpc.hadoop.HadoopIpc;
import org.writablerpc.io.Text;

/** Starts a {@link Server} and calls it. Takes its own build, the server's, and the server's class path. */
public final class Caller {
  private static boolean newClient;
  private static boolean newServer;
  private static volatile String token = "first";

  private interface Call {
    void run() throws Exception;
  }

  public static void main(String[] args) throws Exception {
    newClient = args[0].equals("new");
    newServer = args[1].equals("new");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process server = new ProcessBuilder(java, "-Dslf4j.internal.verbosity=ERROR", "-cp", args[2], "Server")
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
    Scanner ports = new Scanner(server.getInputStream());
    try (RpcClient client = to(ports.nextInt()).token(() -> token).build();
        RpcClient hadoop = to(ports.nextInt()).wire(new HadoopIpc()).build()) {
      Shop shop = client.proxy(Shop.class);
      values(shop);
      exceptions(shop);
      statuses(shop);
      tokens(shop);
      expect(Health.State.SERVING, client.proxy(Health.class).check());
      expect("Shop", client.proxy(Catalog.class).describe().get(0).name());
      expect(5L, hadoop.proxy(Shop.class).add(2, 3));
      statuses(hadoop.proxy(Shop.class));
    } finally {
      server.getOutputStream().close();
    }
    expect(0, server.waitFor());
  }

  private static RpcClient.Builder to(int port) {
    return RpcClient.builder().address(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
  }

  private static void values(Shop shop) {
    Shop.Order order = new Shop.Order(
        Instant.now(),
        List.of(new Shop.Card("42"), new Shop.Cash(BigDecimal.TEN)),
        Map.of("to", new Text("Åse")),
        Optional.of(Status.CANCELLED));
    byte[] blob = new byte[3 << 20];
    new Random(1).nextBytes(blob);
    expect(order, shop.echo(order));
    expect(true, Arrays.equals(blob, shop.echoLater(blob).join()));
    expect(5L, shop.add(2, 3));
    expect("fr", RPC.withHeader(shop, "language", "fr").header("language"));
    expect(49_995_000L, shop.count(10_000).mapToLong(each -> each).sum());
    expect(99_990_000L, shop.doubled(LongStream.range(0, 10_000).boxed()).mapToLong(each -> each).sum());
    try (Stream<Long> endless = shop.count(Long.MAX_VALUE)) {
      expect(Optional.of(0L), endless.findFirst());
    }
  }

  private static void exceptions(Shop shop) {
    boolean whole = newClient && newServer;
    int notes = newClient && !newServer ? 1 : 0;
    Shop.Declined declined = thrown(Shop.Declined.class, shop::pay);
    expect(List.of("stolen card", whole ? 402 : 0, notes), List.of(declined.getMessage(), declined.code, declined.getSuppressed().length));
    SQLException sql = thrown(SQLException.class, shop::query);
    expect(List.of("no such table", whole ? 1146 : 0, notes), List.of(sql.getMessage(), sql.getErrorCode(), sql.getSuppressed().length));
  }

  private static void statuses(Shop shop) {
    expect("no amount", thrown(IllegalArgumentException.class, shop::refuse).getMessage());
    RpcException crash = thrown(RpcException.class, shop::crash);
    expect(Status.APPLICATION_ERROR, crash.status());
    expect(true, crash.getMessage().contains("IllegalMonitorStateException"));
    expect(!newServer, crash.getMessage().contains("a secret"));
    expectStatus(shop, "PERMISSION_DENIED", newServer ? "PERMISSION_DENIED" : "APPLICATION_ERROR");
    if (newServer) {
      expectStatus(shop, "NOT_FOUND", newClient ? "NOT_FOUND" : "APPLICATION_ERROR");
    }
  }

  private static void expectStatus(Shop shop, String thrown, String expected) {
    RpcException failure = thrown(RpcException.class, () -> shop.answer(thrown));
    expect(List.of(expected, true, true), List.of(failure.status().name(), failure.mayHaveRun(), failure.getMessage().contains("order 17")));
  }

  private static void tokens(Shop shop) {
    expect("ada", shop.caller());
    token = "second";
    expect("bob", shop.caller());
    token = "wrong";
    expect(Status.UNAUTHENTICATED, thrown(RpcException.class, shop::caller).status());
    token = "first";
  }

  private static <T extends Exception> T thrown(Class<T> type, Call call) {
    try {
      call.run();
    } catch (Exception e) {
      if (e.getClass() == type) {
        return type.cast(e);
      }
      throw new AssertionError("Expected a " + type.getName(), e);
    }
    throw new AssertionError("Expected a " + type.getName() + ", but the call succeeded");
  }

  private static void expect(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("Expected " + expected + " but got " + actual);
    }
  }
}
