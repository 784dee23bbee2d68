package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.writablerpc.client.Vault.assertRefused;
import static org.writablerpc.client.Vault.caller;
import static org.writablerpc.core.Status.UNAUTHENTICATED;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Pki.issue;

import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Pki;

@Tag("tls")
class RotationTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private final X509Bundle issuer = Pki.intermediate("Issuer");
  private final X509Bundle first = issue(Pki.server(), issuer);
  private final X509Bundle second = issue(Pki.server(), issuer);

  private Pki pki;
  private Path chain;
  private Path key;

  @BeforeEach
  void writeFiles(@TempDir Path folder) {
    pki = new Pki(folder);
    chain = pki.file(chainOf(first));
    key = pki.file(first.getPrivateKeyPEM());
  }

  private String chainOf(X509Bundle identity) {
    return identity.getCertificatePEM() + issuer.getCertificatePEM();
  }

  private RpcServer serve() {
    return rig.start(Vault.server().tls(Tls.builder().identity(chain, key).build()));
  }

  private void install(X509Bundle identity) throws IOException {
    Files.writeString(chain, chainOf(identity));
    Files.writeString(key, identity.getPrivateKeyPEM());
  }

  /** Shakes hands as the JDK's own client, which verifies the chain. */
  private static Certificate certificateOf(RpcServer server) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, Pki.ROOT.toTrustManagerFactory().getTrustManagers(), null);
    InetSocketAddress address = server.address();
    try (SSLSocket socket = (SSLSocket)
        context.getSocketFactory().createSocket(address.getAddress(), address.getPort())) {
      socket.setTcpNoDelay(true);
      socket.startHandshake();
      return socket.getSession().getPeerCertificates()[0];
    }
  }

  @Test
  void noCallFailsWhileTheFilesAreRewrittenUnderLoad() throws Exception {
    RpcServer server = serve();
    RpcClient.Builder builder =
        RpcClient.builder().address(server.address()).tls(pki.trusting().build());
    Vault steady = rig.build(builder).proxy(Vault.class);
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger connections = new AtomicInteger();
    AtomicInteger calls = new AtomicInteger();
    Future<?> calling = Rig.inThread(() -> {
      for (byte[] bytes = new byte[20_000]; !done.get(); calls.incrementAndGet()) {
        assertArrayEquals(bytes, steady.echo(bytes));
      }
    });
    Future<?> connecting = Rig.inThread(() -> {
      for (; !done.get(); connections.incrementAndGet()) {
        try (RpcClient client = builder.build()) {
          assertEquals("nobody", caller(client));
        }
      }
    });

    try (CapturedLog log = new CapturedLog()) {
      for (int round = 0; round < 6; round++) {
        X509Bundle next = round % 2 == 0 ? second : first;
        int connected = connections.get();
        int called = calls.get();
        install(next);
        assertEquals(next.getCertificate(), certificateOf(server));
        eventually(
            "the load goes on",
            () -> calling.isDone()
                || connecting.isDone()
                || (connections.get() > connected && calls.get() > called));
      }
    } finally {
      done.set(true);
    }
    calling.get();
    connecting.get();
  }

  @Test
  void halfWrittenFilesLeaveTheOldCertificateInUse() throws Exception {
    RpcServer server = serve();
    String text = chainOf(second);
    int block = second.getCertificatePEM().length();

    try (CapturedLog log = new CapturedLog()) {
      Files.writeString(key, second.getPrivateKeyPEM());
      assertEquals(first.getCertificate(), certificateOf(server));
      for (int length : new int[] {0, 200, block, block + 3, block + 200, text.length() - 5}) {
        Files.writeString(chain, text.substring(0, length));
        assertEquals(first.getCertificate(), certificateOf(server), length + " bytes");
      }
      Files.delete(chain);
      assertEquals(first.getCertificate(), certificateOf(server));
      assertEquals(first.getCertificate(), certificateOf(server));
      assertEquals(1, log.linesWith("stay in use: " + chain + " cannot be read"));
    }

    Files.writeString(chain, text);
    assertEquals(second.getCertificate(), certificateOf(server));
  }

  @Test
  void aClientAndTheServersTrustFollowTheirFilesToo() throws Exception {
    X509Bundle newRoot = Pki.authority("New Root");
    Path trusted = pki.file(Pki.ROOT.getCertificatePEM());
    RpcServer server = rig.start(Vault.server()
        .tls(pki.as(first).trust(trusted).requireClientCertificate().build()));
    // A new token makes a new connection, on which the client offers to resume its session.
    AtomicInteger token = new AtomicInteger();
    RpcClient client = rig.build(RpcClient.builder()
        .address(server.address())
        .token(() -> "t" + token.incrementAndGet())
        .tls(pki.trusting().identity(chain, key).build()));
    assertEquals("CN=server", caller(client));
    assertEquals("CN=server", caller(client));

    Files.writeString(trusted, newRoot.getCertificatePEM());
    assertRefused(UNAUTHENTICATED, client, "certificate");

    install(issue(Pki.named("ada"), newRoot));
    assertEquals("CN=ada", caller(client));
  }
}
