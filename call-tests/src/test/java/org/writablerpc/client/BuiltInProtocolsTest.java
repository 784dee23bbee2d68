package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.mockito.Mockito.mock;
import static org.writablerpc.testing.Eventually.await;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.Idempotent;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.Status;
import org.writablerpc.core.builtin.Catalog;
import org.writablerpc.core.builtin.Health;
import org.writablerpc.core.builtin.Health.State;
import org.writablerpc.core.builtin.Member;
import org.writablerpc.core.builtin.MethodDescription;
import org.writablerpc.core.builtin.ProtocolDescription;
import org.writablerpc.core.builtin.TypeDescription;
import org.writablerpc.core.builtin.TypeName;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.Tokens;

class BuiltInProtocolsTest {
  @RegisterExtension
  final Rig rig = new Rig();

  @SuppressWarnings("ArrayRecordComponent") // Arrays have a description of their own.
  record Page<T extends Number>(List<T> items, int[] marks) {}

  record Secret(String code) {}

  interface Shop {
    @Idempotent
    CompletableFuture<Page<Long>> browse(String from) throws IOException;

    Secret audit();
  }

  interface Gate {
    void pass();
  }

  private static final Shop SHOP = org.mockito.Mockito.mock(Shop.class);

  private static RpcServer.Builder guardedShop() {
    return RpcServer.builder()
        .register(Shop.class, SHOP)
        .authenticate(Tokens.fixed(Map.of("browse", "b", "nobody", "n")))
        .authorize((caller, method) -> caller.getName().equals(method.getName()));
  }

  private RpcClient client(RpcServer server, String token) {
    return rig.build(RpcClient.builder().address(server.address()).token(() -> token));
  }

  @Test
  void healthIsWhatTheApplicationLastSet() {
    RpcServer server = rig.start(RpcServer.builder());
    Health health = rig.client(server).proxy(Health.class);
    assertEquals(State.SERVING, health.check());

    server.setHealth(State.NOT_SERVING);

    assertEquals(State.NOT_SERVING, health.check());
  }

  @ProtocolInfo(protocolName = "wrpc.Health")
  interface Watched {
    Stream<State> watch();
  }

  @Test
  void aWatcherHearsEachChangeAndDoesNotHoldUpTheDrain() {
    RpcServer server = rig.start(RpcServer.builder().drainTimeout(Duration.ofHours(1)));
    try (Stream<State> watch = rig.client(server).proxy(Watched.class).watch()) {
      Iterator<State> states = watch.iterator();
      assertEquals(State.SERVING, states.next());

      server.setHealth(State.NOT_SERVING);
      server.close();

      assertEquals(State.NOT_SERVING, states.next());
      assertEquals(State.DRAINING, states.next());
      assertFalse(states.hasNext());
    }
  }

  @Test
  void duringTheDrainDelayANewClientIsToldDrainingAndStillServed() throws Exception {
    RpcServer server = rig.startOnClock(
        RpcServer.builder().register(Gate.class, () -> {}).drainDelay(Duration.ofSeconds(5)));
    Future<?> closed = Rig.inThread(server::close);
    eventually("it is closing", () -> server.health() == State.DRAINING);
    server.setHealth(State.SERVING);

    try (RpcClient late = rig.client(server)) {
      assertEquals(State.DRAINING, late.proxy(Health.class).check());
      late.proxy(Gate.class).pass();
    }

    assertFalse(closed.isDone());
    eventually("it closes after the delay", () -> {
      rig.clock.advance(Duration.ofSeconds(5));
      return closed.isDone();
    });
  }

  @Test
  void anInterruptCutsTheDrainDelayShort() throws InterruptedException {
    RpcServer server = rig.start(RpcServer.builder().drainDelay(Duration.ofHours(1)));

    Thread closer = new Thread(server::close);
    closer.start();
    eventually("it waits", () -> closer.getState() == Thread.State.WAITING);

    closer.interrupt();
    closer.join();
    neverRan(Status.UNAVAILABLE, () -> rig.client(server).proxy(Health.class).check());
  }

  @Test
  void bothNeedAuthentication() {
    RpcClient stranger = client(rig.start(guardedShop()), "wrong");

    neverRan(Status.UNAUTHENTICATED, () -> stranger.proxy(Health.class).check());
    neverRan(Status.UNAUTHENTICATED, () -> stranger.proxy(Catalog.class).describe());
  }

  @Test
  void theApplicationsAuthorizerAndInterceptorsNeverSeeThem() {
    RpcServer server = rig.start(guardedShop().intercept(call -> {
      throw new IllegalStateException("Intercepted " + call);
    }));
    RpcClient nobody = client(server, "n");

    assertEquals(State.SERVING, nobody.proxy(Health.class).check());
    assertEquals(List.of(), nobody.proxy(Catalog.class).describe());
  }

  public interface Monitored extends Health {}

  @Test
  void anApplicationsProtocolThatExtendsOneIsAuthorized() {
    Monitored own = mock(Monitored.class);
    RpcClient nobody = client(rig.start(guardedShop().register(Monitored.class, own)), "n");

    neverRan(Status.PERMISSION_DENIED, nobody.proxy(Monitored.class)::check, "does not permit");
  }

  @Test
  void aCallerIsShownOnlyWhatItMayCallAndTheTypesOfThat() {
    List<ProtocolDescription> shown =
        client(rig.start(guardedShop()), "b").proxy(Catalog.class).describe();

    MethodDescription browse = new MethodDescription(
        "browse",
        List.of(new Member("", TypeName.of("java.lang.String"))),
        TypeName.of(Page.class.getName(), TypeName.of("java.lang.Long")),
        List.of("java.io.IOException"),
        true,
        false);
    TypeDescription page = new TypeDescription(
        Page.class.getName(),
        TypeDescription.Kind.RECORD,
        List.of(new Member("T", TypeName.of("java.lang.Number"))),
        List.of(),
        List.of(
            new Member("items", TypeName.of("java.util.List", new TypeName("T", List.of(), true))),
            new Member("marks", TypeName.of(TypeName.ARRAY, TypeName.of("int")))),
        List.of());
    assertEquals(
        List.of(new ProtocolDescription(Shop.class.getName(), 1, List.of(browse), List.of(page))),
        shown);
  }

  @Test
  void theyAreNotListedAmongWhatAServerHas() {
    Gate gate =
        rig.client(rig.start(RpcServer.builder().register(Shop.class, SHOP))).proxy(Gate.class);

    neverRan(Status.NO_SUCH_PROTOCOL, gate::pass, "it has [" + Shop.class.getName() + "]");
  }

  @Test
  void statisticsShowABlockedCallAndARefusal() throws Exception {
    CountDownLatch open = new CountDownLatch(1);
    RpcServer server = rig.start(RpcServer.builder().register(Gate.class, () -> await(open)));
    RpcClient client = rig.client(server);
    neverRan(Status.NO_SUCH_PROTOCOL, () -> client.proxy(Shop.class).audit());
    Future<?> call = Rig.inThread(client.proxy(Gate.class)::pass);

    eventually(
        "a worker has the call",
        () -> server.statistics().busyWorkers() == 1 && server.statistics().openCalls() == 1);
    assertEquals(1, server.statistics().connections());
    assertEquals(1, server.statistics().refusals().get(Status.NO_SUCH_PROTOCOL));
    assertEquals(1, client.statistics().connections());
    assertEquals(1, client.statistics().openCalls());

    open.countDown();
    call.get();
    client.close();
    eventually(
        "the server is idle",
        () -> server.statistics().connections() == 0 && server.statistics().busyWorkers() == 0);
    eventually(
        "the client is idle", () -> client.statistics().equals(new ClientStatistics(0, 0, 0)));
  }
}
