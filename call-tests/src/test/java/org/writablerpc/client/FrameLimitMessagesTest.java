package org.writablerpc.client;

import static org.writablerpc.testing.Failures.mayHaveRun;
import static org.writablerpc.testing.Failures.neverRan;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** A frame that is too large names the side whose limit it passed, and the setting to raise. */
@Tag("values")
class FrameLimitMessagesTest {
  private static final int SMALL = 100_000;
  private static final int LARGE = 1_000_000;

  @RegisterExtension
  final Rig rig = new Rig();

  interface Blobs {
    default byte[] get() {
      return new byte[2 * SMALL];
    }

    default void put(byte[] blob) {}

    default Stream<byte[]> download() {
      return Stream.of(get());
    }

    default long upload(Stream<byte[]> blobs) {
      return blobs.count();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"client", "server"})
  void whicheverWayItTravels(String side) {
    RpcServer server = rig.start(RpcServer.builder()
        .maxFrameBytes(side.equals("server") ? SMALL : LARGE)
        .register(Blobs.class, new Blobs() {}));
    Blobs blobs = rig.build(RpcClient.builder()
            .address(server.address())
            .maxFrameBytes(side.equals("client") ? SMALL : LARGE))
        .proxy(Blobs.class);
    String advice = "is over the %s's limit of 100000 bytes; raise the %s's maxFrameBytes"
        .formatted(side, side);

    mayHaveRun(Status.TOO_LARGE, blobs::get, "the reply " + advice);
    neverRan(Status.TOO_LARGE, () -> blobs.put(new byte[2 * SMALL]), "request", advice);
    mayHaveRun(Status.TOO_LARGE, () -> blobs.download().forEach(blob -> {}), "an item " + advice);
    mayHaveRun(
        Status.TOO_LARGE, () -> blobs.upload(Stream.of(new byte[2 * SMALL])), "an item " + advice);
  }
}
