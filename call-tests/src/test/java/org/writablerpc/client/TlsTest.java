package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.client.Vault.assertRefused;
import static org.writablerpc.client.Vault.caller;
import static org.writablerpc.core.Status.UNAUTHENTICATED;
import static org.writablerpc.core.Status.UNAVAILABLE;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Pki.daysFromNow;
import static org.writablerpc.testing.Pki.issue;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Tls;
import org.writablerpc.core.internal.tls.TlsContexts;
import org.writablerpc.internal.io.netty.channel.embedded.EmbeddedChannel;
import org.writablerpc.internal.io.netty.handler.ssl.OpenSslEngine;
import org.writablerpc.internal.io.netty.handler.ssl.SslHandler;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.Tokens;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Pki;
import org.writablerpc.testing.Relay;

@Tag("tls")
class TlsTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private Pki pki;

  @BeforeEach
  void makePki(@TempDir Path folder) {
    pki = new Pki(folder);
  }

  private RpcServer serve(Tls.Builder tls) {
    return rig.start(Vault.server().tls(tls.build()));
  }

  private RpcServer serveAs(CertificateBuilder identity) {
    return serve(pki.as(issue(identity)));
  }

  private RpcServer serveMutually() {
    return serve(pki.as(issue(Pki.server())).requireClientCertificate());
  }

  private RpcClient client(RpcServer server, Tls.Builder tls) {
    return client(server.localAddress(), tls);
  }

  private RpcClient client(SocketAddress address, Tls.Builder tls) {
    return rig.build(RpcClient.builder().address(address).tls(tls.build()));
  }

  @Test
  void boringSslIsUsedWhenItIsOnTheClassPath() throws IOException {
    EmbeddedChannel channel = new EmbeddedChannel();
    var unused = TlsContexts.forClient(pki.trusting().build())
        .current()
        .connect(channel, InetSocketAddress.createUnresolved("localhost", 1), Runnable::run);

    assertEquals(
        Boolean.getBoolean("test.boringssl"),
        channel.pipeline().get(SslHandler.class).engine() instanceof OpenSslEngine);
    channel.finishAndReleaseAll();
  }

  @Test
  void valuesOfEverySizeCrossIntactThoughRecordsArriveInPieces() throws IOException {
    Relay relay = rig.closing(new Relay(serveAs(Pki.server()).address()));
    Vault vault = client(relay.address(), pki.trusting()).proxy(Vault.class);
    Random random = new Random(1);

    for (int piece : new int[] {61, 7001, Integer.MAX_VALUE}) {
      relay.requests.split(piece);
      relay.replies.split(piece);
      for (int size : new int[] {0, 1, 16_384, (int) Math.min(100L * piece, 5 << 20)}) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        assertArrayEquals(bytes, vault.echo(bytes));
      }
    }
    assertEquals(1, relay.connectionsMade());
  }

  @Test
  void aUnixSocketIsVerifiedAsLocalhost(@TempDir Path folder) {
    RpcServer server = rig.start(Vault.server()
        .bind(UnixDomainSocketAddress.of(folder.resolve("s")))
        .tls(pki.as(issue(Pki.server())).build()));

    assertEquals("nobody", caller(client(server, pki.trusting())));
  }

  @Test
  void aServerCertificateOutsideItsDatesIsRefused() {
    RpcServer expired = serveAs(Pki.server().notAfter(daysFromNow(-1)));
    RpcServer early = serveAs(Pki.server().notBefore(daysFromNow(1)));

    assertRefused(UNAVAILABLE, client(expired, pki.trusting()), "has expired");
    assertRefused(UNAVAILABLE, client(early, pki.trusting()), "not yet valid");
  }

  @Test
  void aServerCertificateFromAnotherAuthorityIsRefused() {
    RpcServer stranger = serve(pki.as(issue(Pki.server(), Pki.authority("Other"))));

    assertRefused(UNAVAILABLE, client(stranger, pki.trusting()), "not from a trusted authority");
    assertRefused(
        UNAVAILABLE, client(serveAs(Pki.server()), Tls.builder()), "not from a trusted authority");
  }

  @Test
  void theServerMustBeTheHostThatWasAskedFor() {
    RpcServer byName = serveAs(Pki.named("server").addSanDnsName("localhost"));
    RpcServer other = serveAs(Pki.named("server").addSanDnsName("other.invalid"));

    assertEquals("nobody", caller(client(localhost(byName), pki.trusting())));
    assertRefused(UNAVAILABLE, client(byName, pki.trusting()), "matching IP address 127.0.0.1");
    assertRefused(UNAVAILABLE, client(localhost(other), pki.trusting()), "matching localhost");
  }

  private static InetSocketAddress localhost(RpcServer server) {
    return InetSocketAddress.createUnresolved("localhost", server.address().getPort());
  }

  @Test
  void aPlaintextClientIsToldThatTheServerSpeaksTls() {
    assertRefused(UNAVAILABLE, rig.client(serveAs(Pki.server())), "speaks TLS, and this side");
  }

  @Test
  void aTlsClientIsToldThatTheServerDoesNot() {
    RpcClient client = client(rig.start(Vault.server()), pki.trusting());

    assertRefused(UNAVAILABLE, client, "speaks TLS, and the peer does not");
  }

  @Test
  void theClientCertificateNamesThePrincipal() {
    assertEquals("CN=ada", caller(client(serveMutually(), pki.as(issue(Pki.named("ada"))))));
  }

  @Test
  void thePrincipalSurvivesAReconnection() throws IOException {
    Relay relay = rig.closing(new Relay(serveMutually().address()));
    RpcClient client = client(relay.address(), pki.as(issue(Pki.named("ada"))));

    for (int connections = 1; connections <= 3; connections++) {
      assertEquals("CN=ada", callerAfterAnyLoss(client));
      assertEquals(connections, relay.connectionsMade());
      relay.cut();
    }
  }

  private static String callerAfterAnyLoss(RpcClient client) {
    try {
      return caller(client);
    } catch (RpcException e) {
      assertMentions(e.getMessage(), "the connection was lost");
      return caller(client);
    }
  }

  @Test
  void aTokenOutranksTheCertificateButDoesNotReplaceIt() {
    RpcServer server = rig.start(Vault.server()
        .tls(pki.as(issue(Pki.server())).requireClientCertificate().build())
        .authenticate(Tokens.fixed(Map.of("bob", "x".repeat(8000)))));
    RpcClient.Builder bob =
        RpcClient.builder().address(server.address()).token(() -> "x".repeat(8000));

    assertEquals("bob", caller(rig.build(bob.tls(pki.as(issue(Pki.named("ada"))).build()))));
    assertRefused(UNAUTHENTICATED, rig.build(bob.tls(pki.trusting().build())), "certificate");
  }

  @Test
  void aMissingClientCertificateIsRefused() {
    assertRefused(
        UNAUTHENTICATED, client(serveMutually(), pki.trusting()), "needs a client certificate");
  }

  /** Repeated, since the server's alert races with its close and with the client's hello. */
  @Test
  void aBadClientCertificateIsRefused() {
    RpcServer server = serveMutually();
    X509Bundle expired = issue(Pki.named("ada").notAfter(daysFromNow(-1)));
    X509Bundle foreign = issue(Pki.named("ada"), Pki.authority("Other"));
    X509Bundle forged = issue(Pki.named("ada"), Pki.authority("Test Root"));

    try (CapturedLog log = new CapturedLog()) {
      for (int i = 0; i < 3; i++) {
        assertRefused(
            UNAUTHENTICATED, client(server, pki.as(expired)), "our certificate", "has expired");
        assertRefused(UNAUTHENTICATED, client(server, pki.as(foreign)), "certificate");
        assertRefused(UNAUTHENTICATED, client(server, pki.as(forged)), "certificate");
      }
      eventually("the server says why", () -> log.linesWith("has expired") > 0);
    }
  }

  @Test
  void contextsServeInPlaceOfFilesAndTheHostIsStillVerified() throws Exception {
    Tls.Builder ada = withContext(Pki.named("ada"));
    RpcServer server = serve(withContext(Pki.server()).requireClientCertificate());
    RpcServer other = serve(withContext(Pki.named("other").addSanDnsName("other.invalid")));

    assertEquals("CN=ada", caller(client(server, ada)));
    assertRefused(UNAUTHENTICATED, client(server, pki.trusting()), "needs a client certificate");
    assertRefused(UNAVAILABLE, client(other, ada), "matching IP address 127.0.0.1");
  }

  private static Tls.Builder withContext(CertificateBuilder identity) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        issue(identity).toKeyManagerFactory().getKeyManagers(),
        Pki.ROOT.toTrustManagerFactory().getTrustManagers(),
        null);
    return Tls.builder().context(context);
  }

  @Test
  void contradictorySettingsAreRefused() throws Exception {
    Tls.Builder both = pki.trusting().context(SSLContext.getDefault());

    assertMentions(assertThrows(IllegalStateException.class, both::build).getMessage(), "not both");
    assertMentions(
        assertThrows(IllegalStateException.class, () -> serve(pki.trusting())).getMessage(),
        "identity(...)");
  }

  @Test
  void aServerThatWouldTrustEveryPublicAuthorityForClientsIsRefused() {
    X509Bundle own = issue(Pki.server());
    Path both = pki.file(own.getCertificatePEM() + own.getPrivateKeyPEM());

    Tls.Builder anyone = Tls.builder().identity(both, both).requireClientCertificate();
    assertMentions(
        assertThrows(IllegalStateException.class, () -> serve(anyone)).getMessage(), "trust(...)");
  }
}
