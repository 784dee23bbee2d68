package org.writablerpc.client;

import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.writablerpc.testing.Eventually.eventually;

import java.io.IOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.MovableClock;
import org.writablerpc.testing.RawPeer;
import org.writablerpc.testing.Relay;

/**
 * Serves a {@link Clerk}. Servers and clients run on the rig's clock, so no timer fires unless the
 * test moves it, however slow the machine is.
 */
abstract class DeskFixture {
  static final int KIB = 1024;
  static final int MIB = 1024 * KIB;

  @RegisterExtension
  final Rig rig = new Rig();

  final MovableClock clock = rig.clock;
  final Clerk clerk = new Clerk();

  @AfterEach
  final void releaseHandlers() {
    clerk.answerAll();
  }

  final RpcServer server() throws IOException {
    return server(RpcServer.builder());
  }

  final RpcServer server(RpcServer.Builder builder) throws IOException {
    return rig.startOnClock(builder.register(Desk.class, clerk));
  }

  final Relay relayTo(RpcServer server) throws IOException {
    return rig.closing(new Relay(server.address()));
  }

  final RpcClient client(SocketAddress address) {
    return client(RpcClient.builder().address(address));
  }

  final RpcClient client(RpcClient.Builder builder) {
    return client(builder, clock);
  }

  final RpcClient client(RpcClient.Builder builder, MovableClock own) {
    RpcClient client = rig.build(builder.ticker(own));
    own.drive(client.engine().context().loops());
    return client;
  }

  /** A proxy with a connection of its own. */
  final Desk.Async desk(SocketAddress address) {
    return client(address).proxy(Desk.Async.class);
  }

  final RawPeer rawClient(RpcServer server) throws IOException {
    return rig.closing(RawPeer.connect(server.address()));
  }

  /** A CALL frame for a method of {@link Desk} that takes one string. */
  static byte[] rawCall(int id, String method, String text) {
    byte[] target = Frames.target("desk", method + "(java.lang.String)");
    return Frames.frame(Frames.CALL, id, target, Frames.body(String.class, text));
  }

  /** Checks that a call is answered, and so that the server has read all sent before it. */
  static void assertServes(Desk.Async desk) {
    assertEquals("hello", desk.echo("hello").join());
  }

  /** Moves the clock up to a millisecond short of the time, and then that millisecond. */
  final void assertEndsAfter(Duration time, Future<?> call) {
    clock.settle();
    clock.advance(time.minusMillis(1));
    assertFalse(call.isDone(), "The call ended early");
    clock.advance(ofMillis(1));
    eventually("the call ends on time", call::isDone);
  }
}
