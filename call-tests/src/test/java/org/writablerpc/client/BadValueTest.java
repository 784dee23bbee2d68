package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.io.Writable;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.RawPeer;
import org.writablerpc.testing.Relay;

/** A value that is too large, or cannot be written or read, fails its own call and no other. */
class BadValueTest extends DeskFixture {
  private static final int LIMIT = 10_000;

  enum Step {
    WRITE_REQUEST,
    READ_REQUEST,
    WRITE_REPLY,
    READ_REPLY
  }

  enum Thrown {
    CHECKED,
    UNCHECKED,
    ERROR
  }

  /** Counts its writes and reads, and throws at one of them. */
  static final class Fuse implements Writable {
    private int stepsLeft;
    private Thrown thrown;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeUTF(thrown.name());
      step();
      out.writeInt(stepsLeft);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      thrown = Thrown.valueOf(in.readUTF());
      stepsLeft = in.readInt();
      step();
    }

    private void step() throws IOException {
      if (stepsLeft-- == 0) {
        switch (thrown) {
          case CHECKED -> throw new IOException("blown on purpose");
          case UNCHECKED -> throw new IllegalStateException("blown on purpose");
          case ERROR -> throw new NoClassDefFoundError("blown on purpose");
        }
      }
    }
  }

  interface Mirror {
    Object reflect(Fuse fuse, Object value);
  }

  private Relay relay;
  private RpcClient client;
  private Desk.Async desk;
  private CompletableFuture<String> bystander;

  private void connect(RpcServer.Builder server, RpcClient.Builder builder) throws IOException {
    relay = relayTo(
        server(server.register(Mirror.class, (fuse, value) -> fuse == null ? value : fuse)));
    client = client(builder.address(relay.address()));
    desk = client.proxy(Desk.Async.class);
    bystander = desk.promise("bystander");
    clerk.arrival("bystander");
  }

  private void assertNothingElseWasLost() {
    assertServes(desk);
    clerk.answer("bystander");
    assertEquals("bystander", bystander.join());
    assertEquals(1, relay.connectionsMade());
  }

  private void connectWithLimit(boolean onServer) throws IOException {
    connect(
        onServer ? RpcServer.builder().maxFrameBytes(LIMIT) : RpcServer.builder(),
        onServer ? RpcClient.builder() : RpcClient.builder().maxFrameBytes(LIMIT));
  }

  private static void assertGivesSizeAndLimit(RpcException failure) {
    assertMentions(failure.getMessage(), "" + LIMIT);
    assertTrue(failure.getMessage().matches(".*\\b500\\d\\d\\b.*"), failure.getMessage());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void requestOverEitherSidesLimitNeverLeaves(boolean onServer) throws IOException {
    connectWithLimit(onServer);

    assertGivesSizeAndLimit(neverRan(Status.TOO_LARGE, desk.weigh(new byte[50_000])));

    assertEquals(9900, desk.weigh(new byte[9900]).join());
    assertTrue(relay.requests.passed() < 50_000);
    assertNothingElseWasLost();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void replyOverEitherSidesLimitFailsItsCall(boolean onServer) throws IOException {
    connectWithLimit(onServer);

    assertGivesSizeAndLimit(mayHaveRun(Status.TOO_LARGE, desk.fetch(50_000)));

    assertEquals(9900, desk.fetch(9900).join().length);
    assertNothingElseWasLost();
  }

  @Test
  void frameThatCouldNeverFitTheBytesHeldIsTooLargeNotOverloaded() throws IOException {
    connect(RpcServer.builder().maxHeldBytes(MIB), RpcClient.builder());

    neverRan(Status.TOO_LARGE, desk.weigh(new byte[MIB / 4]), "" + MIB / 4);

    assertEquals(MIB / 4 - 100, desk.weigh(new byte[MIB / 4 - 100]).join());
    assertEquals(MIB / 4 - 100, desk.fetch(MIB / 4 - 100).join().length);
    assertNothingElseWasLost();
  }

  @Test
  void serverSkipsAnOversizedRequestFromAClientThatIgnoresItsLimit() throws IOException {
    RawPeer peer = rawClient(server(RpcServer.builder().maxFrameBytes(LIMIT))).greet();
    byte[] large = rawCall(1, "echo", "x".repeat(50_000));

    peer.send(large, rawCall(2, "echo", "small"));

    assertMentions(peer.expect(Frames.FAILURE).payload(), "" + large.length, "" + LIMIT);
    assertEquals(2, peer.expect(Frames.RESULT).id());
  }

  @Test
  void clientSkipsAnOversizedReplyFromAServerThatIgnoresItsLimit() throws IOException {
    ServerSocket listener = rig.closing(RawPeer.listen());
    desk = client(
            RpcClient.builder().address(listener.getLocalSocketAddress()).maxFrameBytes(LIMIT))
        .proxy(Desk.Async.class);
    List<CompletableFuture<String>> calls = List.of(desk.echo("large"), desk.echo("small"));
    RawPeer server = rig.closing(RawPeer.accept(listener)).greet();

    for (String reply : List.of("x".repeat(50_000), "small")) {
      int id = server.expect(Frames.CALL).id();
      server.send(Frames.frame(Frames.RESULT, id, new byte[0], Frames.body(String.class, reply)));
    }

    assertGivesSizeAndLimit(mayHaveRun(Status.TOO_LARGE, calls.get(0)));
    assertEquals("small", calls.get(1).join());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void requestNestedPastEitherSidesLimitFailsItsCall(boolean onServer) throws IOException {
    connect(
        RpcServer.builder().maxDepth(onServer ? 3 : 256),
        RpcClient.builder().maxDepth(onServer ? 256 : 3));
    Mirror mirror = client.proxy(Mirror.class);
    List<?> threeDeep = List.of(List.of(List.of("a")));

    neverRan(Status.TOO_LARGE, () -> mirror.reflect(null, List.of(threeDeep)), "3");

    assertEquals(threeDeep, mirror.reflect(null, threeDeep));
    assertNothingElseWasLost();
  }

  @ParameterizedTest
  @EnumSource
  void writableThatThrowsFailsItsCallWithTheCause(Thrown thrown) throws IOException {
    connect(RpcServer.builder(), RpcClient.builder());
    Mirror mirror = client.proxy(Mirror.class);
    int stepsBefore = 0;

    for (Step step : Step.values()) {
      Fuse fuse = new Fuse();
      fuse.stepsLeft = stepsBefore++;
      fuse.thrown = thrown;
      if (step == Step.WRITE_REQUEST || step == Step.READ_REQUEST) {
        neverRan(Status.BAD_DATA, () -> mirror.reflect(fuse, null), "blown on purpose");
      } else {
        mayHaveRun(Status.BAD_DATA, () -> mirror.reflect(fuse, null), "blown on purpose");
      }
    }

    assertNothingElseWasLost();
  }
}
