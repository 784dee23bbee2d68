package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.client.Rig.inThread;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** Ports, ranges of them, and Unix domain sockets. */
class AddressTest extends DeskFixture {
  private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();

  @Test
  void defaultIsAFreePortOnLoopback() throws IOException {
    InetSocketAddress one = server().address();
    InetSocketAddress other = server(RpcServer.builder().bind(LOOPBACK, 0)).address();

    assertTrue(one.getAddress().isLoopbackAddress());
    assertNotEquals(one.getPort(), other.getPort());
    assertServes(desk(one));
    assertServes(desk(other));
  }

  @Test
  void rangePassesOverAPortThatIsTaken() throws IOException {
    int taken = server().address().getPort();
    int last = Math.min(taken + 200, 65535);

    InetSocketAddress bound =
        server(RpcServer.builder().bind(LOOPBACK, taken, last)).address();

    assertTrue(bound.getPort() > taken && bound.getPort() <= last, bound.toString());
    assertServes(desk(bound));
  }

  @Test
  void rangeWithNoFreePortSaysWhereItTried() throws IOException {
    int taken = server().address().getPort();

    BindException refusal = assertThrows(
        BindException.class,
        () -> RpcServer.builder().bind(LOOPBACK, taken, taken).start());

    assertMentions(refusal.getMessage(), ":" + taken, "in use");
  }

  @Test
  void rangeThatRunsBackwardsIsRefusedAtTheSetter() {
    assertThrows(IllegalArgumentException.class, () -> RpcServer.builder().bind(LOOPBACK, 9, 8));
  }

  private RpcServer serveAt(Path path) {
    return rig.start(
        RpcServer.builder().bind(UnixDomainSocketAddress.of(path)).register(Desk.class, clerk));
  }

  @Test
  void unixSocketServesDrainsAndServesTheSameProxyAgain(@TempDir Path folder) throws Exception {
    Path path = folder.resolve("s");
    RpcServer server = serveAt(path);
    Desk.Async desk = rig.client(server).proxy(Desk.Async.class);
    assertEquals(UnixDomainSocketAddress.of(path), server.localAddress());
    assertEquals(3 * MIB, desk.weigh(new byte[3 * MIB]).join());
    CompletableFuture<String> open = desk.hold("open");
    assertEquals(server.localAddress(), clerk.arrival("open").remoteAddress());

    Future<?> closed = inThread(server::close);
    eventually("the socket's file is removed", () -> !Files.exists(path));
    clerk.answer("open");
    closed.get();

    assertEquals("open", open.join());
    neverRan(Status.UNAVAILABLE, desk.echo("between"), path.toString());
    serveAt(path);
    assertServes(desk);
  }

  @Test
  void socketThatADeadServerLeftIsReplaced(@TempDir Path folder) throws IOException {
    Path path = folder.resolve("s");
    ServerSocketChannel.open(StandardProtocolFamily.UNIX)
        .bind(UnixDomainSocketAddress.of(path))
        .close();
    assertTrue(Files.exists(path));

    assertServes(desk(serveAt(path).localAddress()));
  }

  @Test
  void liveSocketOrOrdinaryFileIsLeftAsItIs(@TempDir Path folder) throws IOException {
    RpcServer live = serveAt(folder.resolve("s"));
    Path file = Files.writeString(folder.resolve("notes"), "precious");

    for (Path path : List.of(folder.resolve("s"), file)) {
      RpcServer.Builder builder = RpcServer.builder().bind(UnixDomainSocketAddress.of(path));
      assertMentions(assertThrows(BindException.class, builder::start).getMessage(), "" + path);
    }

    assertServes(desk(live.localAddress()));
    assertEquals("precious", Files.readString(file));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void soIsAPipeOrALinkToADeadSocket(@TempDir Path folder) throws Exception {
    Path pipe = folder.resolve("pipe");
    assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
    Path dead = folder.resolve("dead");
    ServerSocketChannel.open(StandardProtocolFamily.UNIX)
        .bind(UnixDomainSocketAddress.of(dead))
        .close();
    Path link = Files.createSymbolicLink(folder.resolve("link"), dead);

    for (Path path : List.of(pipe, link)) {
      RpcServer.Builder builder = RpcServer.builder().bind(UnixDomainSocketAddress.of(path));
      assertMentions(assertThrows(BindException.class, builder::start).getMessage(), "no socket");
      assertTrue(Files.exists(path));
    }
  }
}
