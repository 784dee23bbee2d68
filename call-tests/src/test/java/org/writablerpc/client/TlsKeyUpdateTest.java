package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.writablerpc.client.TlsPeer.loopback;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.client.TlsPeer.Orders;
import org.writablerpc.client.TlsPeer.Side;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Pki;
import org.writablerpc.testing.Relay;

/** This JVM is on BoringSSL, and its peer on the JDK's TLS with a low limit for each key. */
@Tag("tls")
@EnabledIfSystemProperty(named = "test.boringssl", matches = "true")
class TlsKeyUpdateTest {
  private static final int MIB = 1 << 20;

  @RegisterExtension
  final Rig rig = new Rig();

  @TempDir
  Path folder;

  private Orders peerWithLimit(String limit) throws IOException {
    return rig.closing(new TlsPeer(
            folder,
            "-Dorg.writablerpc.internal.io.netty.handler.ssl.noOpenSsl=true",
            "jdk.tls.keyLimits=AES/GCM/NoPadding KeyUpdate %1$s, ChaCha20-Poly1305 KeyUpdate %1$s"
                .formatted(limit)))
        .orders;
  }

  private Tls tls() {
    return new Pki(folder).as(Pki.issue(Pki.server())).build();
  }

  private Freight connectTo(int port) {
    return rig.build(RpcClient.builder().address(loopback(port)).tls(tls())).proxy(Freight.class);
  }

  @Test
  void aClientOnTheJdkPassesItsLimitInBothDirections() throws Exception {
    Orders peer = peerWithLimit("2^18");
    assertEquals(
        "OK", peer.connect(rig.start(Freight.server().tls(tls())).address().getPort()));

    assertEquals(6 * MIB, peer.download(6 * MIB).get());
    assertEquals(200, peer.downloadItems(200));
    assertEquals(6 * MIB, peer.upload(6 * MIB).get());
  }

  @Test
  void aServerOnTheJdkPassesItsLimitInBothDirections() throws Exception {
    Freight freight = connectTo(peerWithLimit("2^18").serve(Side.PLAIN));

    assertEquals(6 * MIB, freight.put(new byte[6 * MIB]).get());
    assertEquals(6 * MIB, freight.get(6 * MIB).get().length);
  }

  @Test
  void theLimitMayComeWhileAWriteIsWaitingInTheMiddleOfAFrame() throws Exception {
    CompletableFuture<Void> asked = new CompletableFuture<>();
    CompletableFuture<byte[]> reply = new CompletableFuture<>();
    Freight service = new Freight.Service() {
      @Override
      public CompletableFuture<byte[]> get(int bytes) {
        asked.complete(null);
        return reply;
      }
    };
    RpcServer server =
        rig.start(RpcServer.builder().register(Freight.class, service).tls(tls()));
    Relay relay = rig.closing(new Relay(server.address()));
    Orders peer = peerWithLimit("2^18");
    assertEquals("OK", peer.connect(relay.address().getPort()));
    CompletableFuture<Integer> download = peer.download(0);
    asked.get();

    relay.requests.freeze();
    CompletableFuture<Integer> upload = peer.upload(16 * MIB);
    reply.complete(new byte[16 * MIB]);
    assertEquals(16 * MIB, download.get());
    relay.requests.thaw();

    assertEquals(16 * MIB, upload.get());
    assertEquals(1, relay.connectionsMade());
  }

  @Test
  void aServerWhoseWireHasNoPingsPassesItsLimit() throws Exception {
    Freight freight = connectTo(peerWithLimit("2^25").serve(Side.WITHOUT_PINGS));

    assertEquals(40 * MIB, freight.put(new byte[40 * MIB]).get());
  }
}
