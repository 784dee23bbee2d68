package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.client.Vault.assertRefused;
import static org.writablerpc.client.Vault.caller;
import static org.writablerpc.core.Status.UNAUTHENTICATED;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Pki.issue;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.Tokens;
import org.writablerpc.testing.Pki;
import org.writablerpc.testing.Relay;

class SafeDefaultsTest {
  @RegisterExtension
  final Rig rig = new Rig();

  /**
   * 127.0.0.1 mapped into IPv6. The JDK does not call it loopback, so the guards take it for
   * another machine's; the kernel does, so nothing leaves this one even if a guard fails.
   */
  private static InetSocketAddress seeminglyRemote(int port) throws IOException {
    byte[] bytes = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, 127, 0, 0, 1};
    InetAddress host = Inet6Address.getByAddress(null, bytes, 0);
    assertFalse(host.isLoopbackAddress());
    return new InetSocketAddress(host, port);
  }

  private static void assertOffersBothWays(Throwable refusal) {
    assertMentions(refusal.getMessage(), "tls(...)", "allowPlaintext()");
  }

  @Test
  void aServerBindsLoopbackUnlessToldOtherwise() {
    assertTrue(rig.start(Vault.server()).address().getAddress().isLoopbackAddress());
  }

  @Test
  void servingOtherMachinesNeedsTlsOrPermission(@TempDir Path folder) throws IOException {
    InetSocketAddress address = seeminglyRemote(0);
    Tls tls = new Pki(folder).as(issue(Pki.server())).build();

    assertOffersBothWays(
        assertThrows(IllegalStateException.class, Vault.server().bind(address)::start));

    RpcServer plain = rig.start(Vault.server().bind(address).allowPlaintext());
    RpcServer secured = rig.start(Vault.server().bind(address).tls(tls));
    assertEquals("nobody", caller(rig.client(plain)));
    assertEquals(
        "nobody",
        caller(rig.build(RpcClient.builder().address(secured.address()).tls(tls))));
  }

  @Test
  void theWildcardAddressCountsAsServingOtherMachines() {
    // The port is taken, so that a failing guard could not listen either.
    int port = rig.start(Vault.server()).address().getPort();

    assertOffersBothWays(
        assertThrows(IllegalStateException.class, Vault.server().bind("0.0.0.0", port)::start));
  }

  @Test
  void sendingATokenToAnotherMachineNeedsPermission() throws IOException {
    RpcServer server = rig.start(Vault.server().authenticate(Tokens.fixed(Map.of("ada", "a"))));
    RpcClient.Builder builder =
        RpcClient.builder().address(seeminglyRemote(server.address().getPort())).token(() -> "a");

    assertOffersBothWays(assertThrows(IllegalStateException.class, builder::build));
    assertEquals("ada", caller(rig.build(builder.allowPlaintext())));
  }

  @Test
  void anAddressFoundLaterGetsNoTokenInTheClearEither() throws IOException {
    Relay relay = rig.closing(new Relay(rig.start(Vault.server()).address()));
    InetSocketAddress address = seeminglyRemote(relay.address().getPort());
    RpcClient client = rig.build(RpcClient.builder().token(() -> "a").resolver(listener -> {
      listener.accept(List.of(address));
      return () -> {};
    }));

    assertOffersBothWays(assertRefused(UNAUTHENTICATED, client));
    assertEquals(0, relay.connectionsMade());
  }
}
