package org.writablerpc.spring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.spring.Applications.addressOf;
import static org.writablerpc.spring.Applications.serverOf;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcContext;
import org.writablerpc.spring.greeting.Greeter;

/** Properties that come from environment variables and from system properties. */
class VariablesTest {
  private static final String SECRET = "hunter2";

  @RegisterExtension
  final Applications applications = new Applications();

  @ImportAutoConfiguration(RpcAutoConfiguration.class)
  static class Server {
    @Bean
    @RpcService
    Greeter greeter() {
      return name -> RpcContext.current().principal().orElseThrow().getName();
    }

    public static void main(String[] args) {
      SpringApplication.run(Server.class).close();
    }
  }

  @ImportAutoConfiguration(RpcAutoConfiguration.class)
  static class Caller {
    @RpcProxy("order-desk")
    Greeter greeter;
  }

  static class Annotated extends Server {
    @Value("${WRPC_MOTTO}")
    String motto;

    @Bean
    StringBuilder banner(@Value("${wrpc.banner-text:none}") String text) {
      return new StringBuilder(text);
    }
  }

  private static String callerWith(String token, ConfigurableApplicationContext server) {
    try (RpcClient client = RpcClient.builder()
        .address(serverOf(server).address())
        .token(() -> token)
        .build()) {
      return client.proxy(Greeter.class).greet("");
    }
  }

  private static void assertNamesWithoutValue(String name, String messages) {
    assertTrue(messages.contains(name), messages);
    assertFalse(messages.contains(SECRET), messages);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WRPC_SERVER_TOKEN_ADA",
        "WRPC_SERVER_TOKENS",
        "WRPC_SERVR_TOKENS_ADA",
        "WRPCSERVER_TOKENS_ADA",
        "WRPC_TOKENS_ADA",
        "WRPC_SERVR_PORT",
        "WRPC_SERVER_TLS",
        "WRPC_SERVER_TLS_CERT",
        "WRPC_SERVER_TLS_KEY_FILE",
        "WRPC_SERVER_TLS_REQUIRE_CLIENT_CERT",
        "WRPC_SERVER_TLS_REQUIRE_CLIENTCERTIFICATE",
        "WRPC_CLIENT_TOKENS",
        "WRPC_CLIENT_TOKEN_0",
        "WRPC_CLIENT_BILLING_TOKEN",
        "WRPC_CLIENTS_TOKEN",
        "WRPC_CLIENTS_BILLING_TSL_TRUST",
        "WRPC_CLIENTS_ORDER_DESK_TOKEN",
        "wrpc_server_token_ada",
        "wrpc.server.token.ada"
      })
  void aMisspeltVariableStopsTheApplication(String name) {
    applications.variables(name + "=" + SECRET);

    assertNamesWithoutValue(name, applications.failure(Server.class));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "wrpc.server.token.ada",
        "wrpc.sever.tokens.ada",
        "wrpc.token",
        "wrpc.client.tls.trusts",
        "wrpc.server.max.frame.size",
        "WRPC_SERVER_TOKENS_ADA"
      })
  void aMisspeltSystemPropertyStopsTheApplication(String name) {
    applications.systemProperties(name + "=" + SECRET);

    assertNamesWithoutValue(name, applications.failure(Server.class));
  }

  @Test
  void aValueThatHasSlippedIntoTheNameIsNotShown() {
    applications.systemProperties("wrpc.client.token:" + SECRET + "=");

    assertNamesWithoutValue("wrpc.client.token", applications.failure(Server.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {"variable", "system property", "file"})
  void allThatARealProcessPrintsHasTheNameAndNotTheValue(String source, @TempDir Path folder)
      throws Exception {
    String name = source.equals("variable") ? "WRPC_SERVER_TOKEN_ADA" : "wrpc.server.token.ada";
    Path output = folder.resolve("output");
    ProcessBuilder builder = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Server.class.getName())
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(output.toFile());
    switch (source) {
      case "variable" -> builder.environment().put(name, SECRET);
      case "file" ->
        Files.writeString(folder.resolve("application.properties"), name + "=" + SECRET);
      default -> builder.command().add(1, "-D" + name + "=" + SECRET);
    }
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(60, TimeUnit.SECONDS));
    } finally {
      process.destroyForcibly();
    }

    assertNotEquals(0, process.exitValue());
    assertNamesWithoutValue(name, Files.readString(output));
  }

  @Test
  void everyRelaxedSpellingWorks() {
    applications.variables(
        "WRPC_SERVER_TOKENS_ADA=a",
        "WRPC_SERVER_TOKENS_BILLING_2=b",
        "wrpc_server_tokens_cy=c",
        "wrpc.server.tokens.di=d",
        "WRPC_SERVER_MAXFRAMESIZE=1MB",
        "WRPC_SERVER_MAX_FRAME_SIZE=1MB",
        "WRPC_SERVER_MAX_DEPTH=50",
        "WRPC_SERVER_TLS_REQUIRE_CLIENT_CERTIFICATE=false",
        "WRPC_ALLOWED_PACKAGES_0=com.example",
        "WRPC_ALLOWED_PACKAGES_1=org.example",
        "WRPC_CLIENT_ADDRESSES_0_=localhost:1",
        "WRPC_CLIENTS_BILLING_ADDRESSES=localhost:1,localhost:2",
        "WRPC_CLIENTS_BILLING_MAX_ATTEMPTS=2",
        "WRPC_CLIENTS_UNUSED_TLS_ENABLED=true");
    applications.systemProperties(
        "wrpc.server.tokens[Eve/1]=e",
        "wrpc.server.maxDepth=60",
        "wrpc.server.idle_timeout=1m",
        "WRPC.SERVER.DRAIN-DELAY=0s",
        "wrpc.client.addresses[0]=localhost:3");

    var server = applications.run(Server.class, "wrpc.server.tokens=", "wrpc.client.tls=");

    assertEquals("ada", callerWith("a", server));
    assertEquals("billing.2", callerWith("b", server));
    assertEquals("cy", callerWith("c", server));
    assertEquals("di", callerWith("d", server));
    assertEquals("Eve/1", callerWith("e", server));
  }

  @Test
  void aClientWithADashInItsNameTakesVariablesInEitherSpelling() {
    String address = addressOf(applications.run(Server.class, "wrpc.server.tokens.ada=a"));

    applications.variables("WRPC_CLIENTS_ORDER_DESK_TOKEN=a");
    var mixed = applications.run(Caller.class, "wrpc.clients.order-desk.addresses=" + address);
    applications.variables(
        "WRPC_CLIENTS_ORDERDESK_TOKEN=a", "WRPC_CLIENTS_ORDERDESK_ADDRESSES=" + address);
    var only = applications.run(Caller.class);

    assertEquals("ada", mixed.getBean(Caller.class).greeter.greet(""));
    assertEquals("ada", only.getBean(Caller.class).greeter.greet(""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ORDRDESK", "ORDERSDESK", "ORDERDEKS", "ORDERDISK"})
  void aSlipInTheNameOfAClientStopsTheApplication(String client) {
    String name = "WRPC_CLIENTS_" + client + "_TLS_TRUST";
    applications.variables(name + "=" + SECRET);

    assertNamesWithoutValue(
        name, applications.failure(Caller.class, "wrpc.clients.order-desk.addresses=localhost:1"));
  }

  @Test
  void whatTheCliAndThePlatformsDefineIsHarmless() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    applications.variables(
        "WRPC_TOKEN=x",
        "WRPC_SERVICE_HOST=10.0.0.1",
        "WRPC_SERVICE_PORT=9000",
        "WRPC_SERVICE_PORT_ADMIN_RPC=9001",
        "WRPC_PORT=tcp://10.0.0.1:9000",
        "WRPC_PORT_53_UDP_PROTO=udp",
        "WRPC_SERVER_SERVICE_HOST=10.0.0.2",
        "WRPC_SERVER_PORT=tcp://10.0.0.2:9000",
        "WRPC_SERVER_PORT_9000_TCP=tcp://10.0.0.2:9000",
        "WRPC_SERVER_PORT_9000_TCP_ADDR=10.0.0.2",
        "WRPC_BILLING_V2_PORT=tcp://10.0.0.3:9000",
        "WRPC_CLIENT_SERVICE_PORT=9000",
        "WRPC_SERVER_NAME=/web/wrpc-server",
        "WRPC_SERVER_ENV_JAVA_HOME=/opt/java",
        "WRPCX=1");

    var chosen =
        applications.run(Server.class, "wrpc.server.port=" + port, "wrpc.server.tokens.ada=a");
    var any = applications.run(Server.class, "wrpc.server.tokens.ada=a");

    assertEquals(port, serverOf(chosen).address().getPort());
    assertEquals("ada", callerWith("a", any));
  }

  @Test
  void aPortThatIsMerelyWrongIsStillRefused() {
    applications.variables("WRPC_SERVER_PORT=ninety");

    assertTrue(applications.failure(Server.class).contains("wrpc.server.port"));
  }

  @Test
  void aVariableThatAPlaceholderUsesIsHarmless() {
    applications.variables(
        "WRPC_ADA_SECRET=a", "WRPC_BOB_SECRET=b", "WRPC_MOTTO=m", "WRPC_BANNER_TEXT=t");
    applications.systemProperties("wrpc.cy=c");

    var server = applications.run(
        Annotated.class,
        "wrpc.server.tokens.ada=${WRPC_ADA_SECRET}",
        "wrpc.server.tokens.bob=${MISSING:${wrpc.bob.secret}}",
        "wrpc.server.tokens.cy=${wrpc.cy:none}");

    assertEquals("ada", callerWith("a", server));
    assertEquals("bob", callerWith("b", server));
    assertEquals("cy", callerWith("c", server));
    assertEquals("t", server.getBean(StringBuilder.class).toString());
  }

  @Test
  void aPlaceholderMayUseTheNameOfAWholeGroup() {
    applications.variables(
        "WRPC_SERVER=" + addressOf(applications.run(Server.class, "wrpc.server.tokens.ada=a")));

    var caller = applications.run(
        Caller.class,
        "wrpc.clients.order-desk.addresses=${WRPC_SERVER}",
        "wrpc.clients.order-desk.token=a");

    assertEquals("ada", caller.getBean(Caller.class).greeter.greet(""));
  }

  @Test
  void anApplicationWithAPrefixChecksOnlyItsOwnVariables() {
    applications.environmentPrefix("shop");
    applications.variables("SHOP_WRPC_SERVER_TOKENS_ADA=a", "WRPC_OTHER=x");
    assertEquals("ada", callerWith("a", applications.run(Server.class)));

    applications.variables("SHOP_WRPC_SERVER_TOKEN_ADA=" + SECRET);
    assertNamesWithoutValue("SHOP_WRPC_SERVER_TOKEN_ADA", applications.failure(Server.class));
  }

  @Test
  void aPlaceholderWhoseVariableIsMissingDoesNotBecomeTheSecret() {
    String server = applications.failure(Server.class, "wrpc.server.tokens.ada=${ADAS_TOKEN}");
    String client = applications.failure(
        Caller.class,
        "wrpc.clients.order-desk.addresses=localhost:1",
        "wrpc.clients.order-desk.token=${ADAS_TOKEN}");

    assertTrue(server.contains("wrpc.server.tokens.ada has a placeholder"), server);
    assertTrue(client.contains("token has a placeholder"), client);
  }
}
