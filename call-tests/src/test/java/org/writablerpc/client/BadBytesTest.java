package org.writablerpc.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;

import java.io.IOException;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.RpcException;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.CapturedLog;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.RawPeer;
import org.writablerpc.testing.Relay;

/** Bad bytes cost at most their own connection and one line of the log. */
class BadBytesTest extends DeskFixture {
  private static final byte[] NONE = {};
  private static final int ROUNDS = 400;

  private CapturedLog log;

  @BeforeEach
  void captureLog() {
    log = rig.closing(new CapturedLog());
  }

  static Stream<Arguments> violations() {
    byte[] held = rawCall(7, "promise", "held");
    return Stream.of(
        Arguments.of("a length of -1", Frames.prefix(-1, Frames.CALL, 1)),
        Arguments.of("a length of 9", Frames.prefix(9, Frames.CALL, 1)),
        Arguments.of("a second greeting", Frames.signal(Frames.HELLO, 0)),
        Arguments.of("PING frame declares", Frames.prefix(MIB, Frames.PING, 0)),
        Arguments.of("sent a RESULT", Frames.signal(Frames.RESULT, 1)),
        Arguments.of("does not name its protocol", Frames.signal(Frames.CALL, 1)),
        Arguments.of("declares 99 bytes", Frames.frame(Frames.CALL, 1, new byte[] {2, 99}, NONE)),
        Arguments.of("not the 8", Frames.frame(Frames.CALL, 1, Frames.field(1, NONE), NONE)),
        Arguments.of("id 7 is already in use", Frames.join(held, held)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("violations")
  void violationClosesItsConnectionWithOneLineThatNamesIt(String cause, byte[] bytes)
      throws IOException {
    RpcServer server = server();
    Desk.Async bystander = desk(server.address());
    assertServes(bystander);
    RawPeer peer = rawClient(server).greet();

    peer.send(bytes, bytes, bytes);

    peer.readToEnd();
    eventually("only the bystander is left", () -> ServerSeams.connections(server) == 1);
    assertEquals(1, log.text().lines().count(), log.text());
    assertMentions(log.text(), cause);
    assertServes(bystander);
  }

  @Test
  void fieldLengthThatIsCutShortIsLoggedLikeAnyOtherViolation() throws IOException {
    RpcServer server = server();
    RawPeer peer = rawClient(server).greet();

    peer.send(Frames.prefix(Frames.PREFIX_BYTES + 1, Frames.CALL, 1), new byte[] {2});

    peer.readToEnd();
    eventually("the connection closes", () -> ServerSeams.connections(server) == 0);
    assertEquals(1, log.linesWith("Closed the connection"), log.text());
  }

  @Test
  void badBodiesFailTheirCallsAndLogNothing() throws IOException {
    RawPeer peer = rawClient(server()).greet();
    byte[] target = Frames.target("desk", "echo(java.lang.String)");

    for (int id = 0; id < 20; id++) {
      peer.send(Frames.frame(Frames.CALL, id, target, new byte[] {(byte) id, 1, 2}));
      assertEquals(id, peer.expect(Frames.FAILURE).id());
    }

    peer.send(rawCall(1, "echo", "good"));
    peer.expect(Frames.RESULT);
    assertEquals("", log.text());
  }

  @Test
  void unknownFramesAndFieldsAreSkipped() throws IOException {
    RawPeer peer = rawClient(server()).greet();
    byte[] fields =
        Frames.join(Frames.field(99, new byte[5]), Frames.target("desk", "echo(java.lang.String)"));

    peer.send(
        Frames.frame(99, 1, NONE, new byte[100 * KIB]),
        Frames.frame(Frames.CALL, 1, fields, Frames.body(String.class, "understood")));

    assertMentions(peer.expect(Frames.RESULT).payload(), "understood");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 1000})
  void callsSurviveBeingSplitAnywhere(int pieceBytes) throws IOException {
    Relay relay = relayTo(server());
    relay.requests.split(pieceBytes);
    relay.replies.split(pieceBytes);
    Desk.Async desk = desk(relay.address());
    Map<String, CompletableFuture<String>> calls = new TreeMap<>();

    for (int length : new int[] {0, 1, 9, 1000, 1024, 9000}) {
      calls.put("é".repeat(length), desk.echo("é".repeat(length)));
    }

    calls.forEach((text, call) -> assertEquals(text, call.join()));
  }

  @Test
  void serverReadsInputThatArrivesAByteAtATime() throws IOException {
    RpcServer server = server();
    RawPeer peer = rawClient(server);
    eventually("the server accepts", () -> ServerSeams.connections(server) == 1);

    for (byte each : Frames.join(Frames.greeting(), rawCall(1, "promise", "whole"))) {
      assertEquals(List.of(), clerk.log());
      peer.send(new byte[] {each});
      clock.settle();
    }

    clerk.arrival("whole");
  }

  @Test
  void serverSurvivesSeededCorruption() throws IOException {
    clerk.answerAll();
    byte[] sound = Frames.join(
        Frames.greeting(),
        rawCall(1, "echo", "text"),
        Frames.signal(Frames.PING, 0),
        rawCall(2, "promise", "key"),
        Frames.signal(Frames.CANCEL, 2));

    // A server leaves lines out after ten in a burst, which would hide a second line.
    for (int first = 0; first < ROUNDS; first += 5) {
      try (RpcServer server = RpcServer.builder().register(Desk.class, clerk).start()) {
        for (int seed = first; seed < first + 5; seed++) {
          int logged = log.text().length();
          try (RawPeer peer = RawPeer.connect(server.address())) {
            peer.send(Frames.corrupt(sound, seed));
            peer.finish();
            peer.readToEnd();
          }
          eventually("seed " + seed + " is over", () -> ServerSeams.connections(server) == 0);
          String lines = log.text().substring(logged);
          assertTrue(lines.lines().count() <= 1 && !lines.contains("Exception"), seed + lines);
        }
        try (RawPeer peer = RawPeer.connect(server.address()).greet()) {
          peer.send(rawCall(1, "echo", "still serving"));
          peer.expect(Frames.RESULT);
        }
        eventually("nothing is held", () -> ServerSeams.heldBytes(server) == 0);
      }
    }
  }

  @Test
  void clientEndsEveryCallDespiteSeededCorruption() throws IOException {
    ServerSocket listener = rig.closing(RawPeer.listen());
    Desk.Async desk = desk(listener.getLocalSocketAddress());
    byte[] reason = Frames.field(3, "a reason".getBytes(UTF_8));
    int succeeded = 0;

    for (int seed = 0; seed < ROUNDS; seed++) {
      List<CompletableFuture<String>> calls = List.of(desk.echo("a"), desk.echo("b"));
      try (RawPeer server = RawPeer.accept(listener).greet()) {
        byte[] sound = Frames.join(
            Frames.frame(Frames.RESULT, server.next().id(), NONE, Frames.body(String.class, "a")),
            Frames.signal(Frames.PING, 0),
            Frames.frame(Frames.FAILURE, server.next().id(), reason, NONE));
        clock.advance(ofMillis(10)); // After several brief connections the client would rest.
        server.send(Frames.corrupt(sound, seed));
        server.finish();
        server.readToEnd();
      }
      for (CompletableFuture<String> call : calls) {
        Throwable failure = call.handle((result, thrown) -> thrown).join();
        if (failure == null) {
          succeeded++;
        } else {
          assertTrue(assertInstanceOf(RpcException.class, failure).mayHaveRun(), "Seed " + seed);
        }
      }
    }

    assertTrue(succeeded > 0 && succeeded < ROUNDS, succeeded + " calls succeeded");
    assertEquals("", log.text());
  }
}
