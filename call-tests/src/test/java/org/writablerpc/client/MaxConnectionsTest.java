package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.Tokens;
import org.writablerpc.testing.ChildJvm;

/** Silent strangers never shut out the callers that a server knows. */
class MaxConnectionsTest {
  @RegisterExtension
  final Rig rig = new Rig();

  @TempDir
  Path folder;

  private Socket silent(InetSocketAddress server) throws IOException {
    Socket socket = rig.closing(new Socket(server.getAddress(), server.getPort()));
    socket.setSoTimeout(5000);
    return socket;
  }

  private RpcClient ada(InetSocketAddress server) {
    return rig.build(
        RpcClient.builder().address(server).token(() -> "secret").timeout(Duration.ofSeconds(5)));
  }

  private static RpcServer.Builder guarded() {
    return Vault.server()
        .authenticate(Tokens.fixed(Map.of("ada", "secret")))
        .handshakeTimeout(Duration.ofMinutes(1));
  }

  @Test
  void theOldestStrangerMakesRoomAndAcceptedCallersStay() throws IOException {
    RpcServer server = rig.start(guarded().maxConnections(3));
    RpcClient first = ada(server.address());
    assertEquals("ada", Vault.caller(first));
    Socket oldest = silent(server.address());
    Socket newer = silent(server.address());

    assertEquals("ada", Vault.caller(ada(server.address())));

    assertEquals(-1, oldest.getInputStream().read());
    eventually("three are left", () -> server.statistics().connections() == 3);
    assertEquals("ada", Vault.caller(ada(server.address())));
    assertEquals(-1, newer.getInputStream().read());

    neverRan(Status.UNAVAILABLE, () -> Vault.caller(ada(server.address())));
    assertEquals("ada", Vault.caller(first));
    assertTrue(server.statistics().refusals().get(Status.OVERLOADED) >= 3);

    first.close();
    eventually("there is room", () -> server.statistics().connections() == 2);
    assertEquals("ada", Vault.caller(ada(server.address())));
  }

  static final class FewDescriptors {
    public static void main(String[] args) throws IOException {
      System.out.println("port " + guarded().start().address().getPort() + ".");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void byDefaultTheLimitIsBelowThatOfTheProcess() throws IOException {
    ChildJvm child = rig.closing(ChildJvm.withDescriptors(200, folder, FewDescriptors.class));
    eventually("the server starts", () -> child.output().matches("(?s).*port \\d+\\..*"));
    int port = Integer.parseInt(child.output().replaceAll("(?s).*port (\\d+).*", "$1"));
    InetSocketAddress server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);

    for (int i = 0; i < 500; i++) {
      silent(server);
    }

    assertEquals("ada", Vault.caller(ada(server)));
    assertMentions(child.output(), "see maxConnections");
    assertFalse(child.output().contains("Cannot accept"), child.output());
  }
}
