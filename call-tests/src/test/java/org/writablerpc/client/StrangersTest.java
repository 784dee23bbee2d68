package org.writablerpc.client;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Pki.issue;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.Tls;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Pki;

/** What a connection may do before the server has accepted it. */
@Tag("tls")
class StrangersTest {
  private static final byte[] OPENING = "WRPC/1\r\n".getBytes(US_ASCII);
  private static final int HELLO = 1;
  private static final int CALL = 2;
  private static final int PING = 6;

  /** A token of one letter. */
  private static final byte[] HELLO_FIELDS = {3, 1, 't', 0};

  @RegisterExtension
  final Rig rig = new Rig();

  private final CountDownLatch verdict = new CountDownLatch(1);
  private final CountDownLatch asked = new CountDownLatch(1);
  private Tls tls;

  @BeforeEach
  void makeTls(@TempDir Path folder) {
    tls = new Pki(folder).as(issue(Pki.server())).build();
  }

  /** A server on the still clock, whose authenticator does not answer. */
  private RpcServer serve(boolean secured) throws IOException {
    RpcServer.Builder builder = Vault.server().authenticate(token -> {
      asked.countDown();
      await(verdict);
      return Optional.empty();
    });
    RpcServer server = rig.startOnClock(secured ? builder.tls(tls) : builder);
    rig.closing(verdict::countDown);
    return server;
  }

  private Socket connect(RpcServer server, boolean secured) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, Pki.ROOT.toTrustManagerFactory().getTrustManagers(), null);
    SocketFactory sockets = secured ? context.getSocketFactory() : SocketFactory.getDefault();
    Socket socket = rig.closing(
        sockets.createSocket(server.address().getAddress(), server.address().getPort()));
    eventually("the server has the connection", () -> ServerSeams.connections(server) == 1);
    return socket;
  }

  private static byte[] frame(int type, int length) {
    return ByteBuffer.allocate(length).putInt(length).put((byte) type).array();
  }

  private void greet(Socket socket) throws IOException {
    socket.getOutputStream().write(OPENING);
    socket
        .getOutputStream()
        .write(ByteBuffer.wrap(frame(HELLO, 13)).put(9, HELLO_FIELDS).array());
    await(asked);
  }

  private static void assertDropped(RpcServer server, CapturedLog log, String reason) {
    eventually("the connection is dropped", () -> ServerSeams.connections(server) == 0);
    assertMentions(log.text(), reason);
    assertEquals(0, ServerSeams.heldBytes(server));
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void aStrangerHasTenSeconds(boolean secured, boolean greets) throws Exception {
    RpcServer server = serve(secured);
    Socket socket = connect(server, secured);
    if (greets) {
      greet(socket);
    }
    rig.clock.settle();

    try (CapturedLog log = new CapturedLog()) {
      rig.clock.advance(Duration.ofMillis(9999));
      assertEquals(1, ServerSeams.connections(server));
      rig.clock.advance(Duration.ofMillis(1));
      assertDropped(server, log, "handshake unfinished");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallAheadOfTheVerdictEndsTheConnection(boolean secured) throws Exception {
    RpcServer server = serve(secured);
    Socket socket = connect(server, secured);
    greet(socket);

    try (CapturedLog log = new CapturedLog()) {
      socket.getOutputStream().write(frame(CALL, 100));
      assertDropped(server, log, "before the server's hello");
    }
  }

  @Test
  void aLongHelloEndsTheConnection() throws Exception {
    RpcServer server = serve(false);
    OutputStream out = connect(server, false).getOutputStream();

    try (CapturedLog log = new CapturedLog()) {
      out.write(OPENING);
      out.write(frame(HELLO, 8193), 0, 9);
      assertDropped(server, log, "over the limit of 8192");
    }
  }

  @Test
  void aStrangerMaySendLittleOverTls() throws Exception {
    RpcServer server = serve(true);
    Socket socket = connect(server, true);
    greet(socket);

    try (CapturedLog log = new CapturedLog()) {
      try {
        for (int i = 0; i < 5; i++) {
          socket.getOutputStream().write(frame(PING, 8000));
        }
      } catch (IOException alreadyDropped) {
        // The log says why.
      }
      assertDropped(server, log, "over 32768 bytes before it was accepted");
    }
  }

  @Test
  void plainHttpIsToldWhatThePortIsForAndNoMore() throws Exception {
    Socket socket = connect(serve(true), false);

    socket.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));

    String answer = new String(socket.getInputStream().readAllBytes(), US_ASCII);
    assertTrue(
        answer.endsWith("\r\n\r\nThis port serves writable-rpc over TLS, not HTTP.\n"), answer);
  }
}
