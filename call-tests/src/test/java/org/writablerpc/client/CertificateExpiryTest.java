package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.Status;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.Pki;
import org.writablerpc.testing.RawPeer;

/** A connection closes in good order when a certificate that it rests on expires. */
@Tag("tls")
class CertificateExpiryTest {
  @RegisterExtension
  final Rig rig = new Rig();

  @TempDir
  Path folder;

  interface Feed {
    Stream<Long> ticks();

    CompletableFuture<String> later();

    String caller();
  }

  private final CompletableFuture<String> later = new CompletableFuture<>();

  private RpcServer serve(Tls.Builder tls) {
    return rig.start(RpcServer.builder()
        .tls(tls.requireClientCertificate().build())
        .register(Feed.class, new Feed() {
          @Override
          public Stream<Long> ticks() {
            return Stream.iterate(0L, n -> n + 1).peek(n -> LockSupport.parkNanos(10_000_000));
          }

          @Override
          public CompletableFuture<String> later() {
            return later;
          }

          @Override
          public String caller() {
            return RpcContext.current().principal().orElseThrow().getName();
          }
        }));
  }

  /** A certificate's dates are whole seconds. */
  private static Instant soon() {
    return Instant.now().plusSeconds(4).truncatedTo(ChronoUnit.SECONDS);
  }

  private static void replace(Tls tls, X509Bundle next) throws IOException {
    Files.writeString(tls.chainFile().orElseThrow(), next.getCertificatePathPEM());
    Files.writeString(tls.keyFile().orElseThrow(), next.getPrivateKeyPEM());
  }

  @Test
  void openCallsFinishStreamsEndAndNewCallsBringTheNewCertificate() throws Exception {
    Pki pki = new Pki(folder);
    RpcServer server = serve(pki.as(Pki.issue(Pki.server())));
    Instant expiry = soon();
    Tls tls = pki.as(Pki.issue(Pki.named("old").notAfter(expiry))).build();
    Feed feed =
        rig.build(RpcClient.builder().address(server.address()).tls(tls)).proxy(Feed.class);
    Stream<Long> ticks = feed.ticks();
    Future<String> open = feed.later();
    Future<?> reading = Rig.inThread(() -> ticks.forEach(tick -> {}));
    replace(tls, Pki.issue(Pki.named("new")));

    // Not one call fails meanwhile.
    eventually("calls bring the new certificate", () -> feed.caller().equals("CN=new"));

    assertTrue(Instant.now().isAfter(expiry));
    mayHaveRun(Status.UNAUTHENTICATED, reading, "expired");
    later.complete("done");
    assertEquals("done", open.get());
    eventually("the old connection closes", () -> server.statistics().connections() == 1);
  }

  @Test
  void aClientThatIgnoresTheCloseIsServedNoMoreAndCannotResumeItsSession() throws Exception {
    Pki pki = new Pki(folder);
    RpcServer server = serve(pki.as(Pki.issue(Pki.server())));
    X509Bundle identity = Pki.issue(Pki.named("ada").notAfter(soon()));
    SSLContext context = contextOf(identity);
    // This session ends before the expiry, so the server never sees a reason to invalidate it.
    SSLContext early = contextOf(identity);
    secured(early, server).greet().close();
    byte[] call = Frames.frame(
        Frames.CALL, 1, Frames.target(Feed.class.getName(), "caller()"), new byte[] {0});

    try (RawPeer peer = secured(context, server).greet()) {
      peer.send(call);
      peer.expect(Frames.RESULT);
      peer.expect(Frames.CLOSING);
      peer.send(call);
      assertMentions(peer.expect(Frames.FAILURE).payload(), "expired");
    }
    for (SSLContext resuming : List.of(context, early)) {
      try (RawPeer again = secured(resuming, server)) {
        // A REFUSED frame, or a full handshake that fails.
        Throwable refusal = assertThrows(Throwable.class, again::greet);
        assertTrue(
            refusal instanceof IOException || refusal.getMessage().contains("expired"),
            refusal.toString());
      }
    }
    eventually("no connection is left", () -> server.statistics().connections() == 0);
  }

  private static SSLContext contextOf(X509Bundle identity) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        identity.toKeyManagerFactory().getKeyManagers(),
        new TrustManager[] {Pki.ROOT.toTrustManager()},
        null);
    return context;
  }

  private static RawPeer secured(SSLContext context, RpcServer server) throws IOException {
    return new RawPeer(
        context.getSocketFactory().createSocket("localhost", server.address().getPort()));
  }

  @Test
  void aServerWhoseCertificateHasExpiredIsCalledNoMore() {
    Pki pki = new Pki(folder);
    RpcServer server = serve(pki.as(Pki.issue(Pki.server().notAfter(soon()))));
    RpcClient client = rig.build(RpcClient.builder()
        .address(server.address())
        .tls(pki.as(Pki.issue(Pki.named("ada"))).build()));
    Feed feed = client.proxy(Feed.class);
    assertEquals("CN=ada", feed.caller());

    eventually("the connection closes", () -> client.statistics().connections() == 0);

    neverRan(Status.UNAVAILABLE, feed::caller, "expired");
  }
}
