package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.failureOf;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.Status;
import org.writablerpc.core.Tls;
import org.writablerpc.core.internal.loop.IoBuffers;
import org.writablerpc.core.internal.loop.Loop;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.Pki;
import org.writablerpc.testing.Relay;

@Tag("tls")
class TlsCloseTest {
  private static final int ROUNDS = 5;

  @RegisterExtension
  final Rig rig = new Rig();

  @TempDir
  Path folder;

  private Tls tls() {
    return new Pki(folder).as(Pki.issue(Pki.server())).build();
  }

  private RpcClient connectTo(RpcServer server) {
    RpcClient client = rig.build(RpcClient.builder().address(server.address()).tls(tls()));
    client.proxy(Freight.class).ping();
    return client;
  }

  /** Repeats the close, since it races with the peer's. */
  private static void assertNoWarning(Runnable round) {
    try (CapturedLog log = new CapturedLog()) {
      for (int i = 0; i < ROUNDS; i++) {
        round.run();
      }
      assertEquals(0, log.linesWith("WARN"), log.text());
    }
  }

  @Test
  void aClientClosesWithoutAWarning() {
    assertNoWarning(() -> {
      RpcServer server = rig.start(Freight.server().tls(tls()));
      connectTo(server).close();
      server.close();
    });
  }

  @Test
  void aServerDrainsWithoutAWarning() {
    assertNoWarning(() -> {
      RpcServer server = rig.start(Freight.server().tls(tls()));
      RpcClient client = connectTo(server);
      server.close();
      client.close();
    });
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void aCloseThatOvertakesTheServersAnswerIsNoWarning(String protocol) throws Exception {
    RpcServer server = rig.start(Freight.server().tls(tls()));
    SSLContext context = SSLContext.getInstance(protocol);
    context.init(null, Pki.ROOT.toTrustManagerFactory().getTrustManagers(), null);

    try (CapturedLog log = new CapturedLog();
        Corked plain = new Corked(server.address().getPort())) {
      SSLSocket socket = (SSLSocket) context
          .getSocketFactory()
          .createSocket(plain, "localhost", plain.getPort(), /* autoClose= */ false);
      socket.getOutputStream().write(Frames.greeting());
      assertEquals('W', socket.getInputStream().read());
      plain.cork();
      socket.getOutputStream().write(Frames.signal(Frames.PING, 0));
      socket.shutdownOutput();
      plain.sendHeld();
      // The next byte is the server's answer, or its own close.
      var unused = plain.getInputStream().read();
      plain.shutdownOutput();
      server.close();

      assertEquals(0, log.linesWith("WARN"), log.text());
    }
  }

  /** Sends several records in one write, so that the server reads them in one batch. */
  private static final class Corked extends Socket {
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private boolean corked;

    Corked(int port) throws IOException {
      super(InetAddress.getLoopbackAddress(), port);
    }

    void cork() {
      corked = true;
    }

    void sendHeld() throws IOException {
      held.writeTo(super.getOutputStream());
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new FilterOutputStream(super.getOutputStream()) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          (corked ? held : out).write(bytes, offset, length);
        }
      };
    }
  }

  @Test
  void aConnectionWhoseSocketIsFullClosesWithoutAWarning() throws Exception {
    RpcServer server = rig.start(Freight.server().tls(tls()));
    Relay relay = rig.closing(new Relay(server.address()));
    // A second client keeps the loops running after the first has closed.
    connectTo(server);
    RpcClient client = rig.build(RpcClient.builder().address(relay.address()).tls(tls()));
    Freight freight = client.proxy(Freight.class);
    freight.ping();
    relay.requests.freeze();
    int bytes = 16 << 20;
    CompletableFuture<Integer> upload = freight.put(new byte[bytes]);
    eventually(
        "a write waits",
        () -> client.engine().context().account().held() >= bytes + IoBuffers.BYTES);

    try (CapturedLog log = new CapturedLog()) {
      client.close();
      assertEquals(Status.CANCELLED, failureOf(upload).status());
      awaitTimer(client, 100);
      assertEquals(0, log.linesWith("WARN"), log.text());
    }
  }

  /** Returns after the loop's earlier timers of up to that length have run. */
  private static void awaitTimer(RpcClient client, long millis) {
    Loop loop = client.engine().context().loop();
    CountDownLatch fired = new CountDownLatch(1);
    loop.execute(() -> {
      var unused = loop.schedule(fired::countDown, TimeUnit.MILLISECONDS.toNanos(millis));
    });
    await(fired);
  }
}
