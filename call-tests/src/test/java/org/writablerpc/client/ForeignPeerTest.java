package org.writablerpc.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.neverRan;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.util.HexFormat;
import java.util.concurrent.Future;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.writablerpc.core.Status;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.RawPeer;

/** A peer that speaks something else is told so, or named so, with no timer running out. */
class ForeignPeerTest extends DeskFixture {
  private CapturedLog log;

  @BeforeEach
  void captureLog() {
    log = rig.closing(new CapturedLog());
  }

  private void assertOneLineSays(String words) {
    assertEquals(1, log.text().lines().count(), log.text());
    assertMentions(log.text(), words);
  }

  @Test
  void httpClientGetsAnAnswerThatItCanRead() throws IOException {
    InetSocketAddress server = server().address();
    URI uri = URI.create("http://" + server.getHostString() + ":" + server.getPort() + "/");
    HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);

    assertEquals(400, http.getResponseCode());

    try (InputStream body = http.getErrorStream()) {
      assertMentions(new String(body.readAllBytes(), UTF_8), "writable-rpc, not HTTP");
    }
    assertOneLineSays("speaks HTTP");
  }

  @Test
  void httpClientWithALargeBodyGetsTheAnswerToo() throws IOException {
    RawPeer peer = rawClient(server());

    peer.send("POST / HTTP/1.1\r\n\r\n".getBytes(UTF_8), new byte[8 * MIB]);

    assertMentions(peer.readToEnd(), "HTTP/1.1 400");
    assertOneLineSays("speaks HTTP");
  }

  @Test
  void tlsClientFindsPlaintextAtOnce() throws IOException {
    InetSocketAddress server = server().address();

    try (SSLSocket socket = (SSLSocket)
        SSLSocketFactory.getDefault().createSocket(server.getAddress(), server.getPort())) {
      SSLException failure = assertThrows(SSLException.class, socket::startHandshake);
      assertMentions(failure.getMessage(), "unrecognized SSL message");
    }

    assertOneLineSays("speaks TLS");
  }

  @Test
  void clientOfAnotherVersionIsToldOurs() throws IOException {
    RawPeer peer = rawClient(server());

    peer.send("WRPC/2\r\n".getBytes(UTF_8));

    assertEquals("WRPC/1\r\n", peer.readToEnd());
    assertOneLineSays("WRPC/2");
  }

  @Test
  void httpServerIsNamed() throws IOException {
    HttpServer http =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.start();
    rig.closing(() -> http.stop(0));

    neverRan(Status.UNAVAILABLE, desk(http.getAddress()).echo("a"), "speaks HTTP");
  }

  @Test
  void tlsServerIsNamed() throws IOException {
    ServerSocket listener = rig.closing(SSLServerSocketFactory.getDefault()
        .createServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    Future<?> call = desk(listener.getLocalSocketAddress()).echo("a");

    try (SSLSocket socket = (SSLSocket) listener.accept()) {
      assertThrows(SSLException.class, socket::startHandshake);
    }

    neverRan(Status.UNAVAILABLE, call, "speaks TLS");
  }

  @ParameterizedTest
  @CsvSource({
    "575250432f320d0a, VERSION_MISMATCH, WRPC/2",
    "000006040000000000, UNAVAILABLE, HTTP/2",
    "5353482d322e302d, UNAVAILABLE, 53 53 48 2d"
  })
  void anyOtherServerIsNamedByItsFirstBytes(String hex, Status status, String name)
      throws IOException {
    ServerSocket listener = rig.closing(RawPeer.listen());
    Future<?> call = desk(listener.getLocalSocketAddress()).echo("a");

    rig.closing(RawPeer.accept(listener)).send(HexFormat.of().parseHex(hex));

    neverRan(status, call, name);
  }
}
