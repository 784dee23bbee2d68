package org.writablerpc.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.neverRan;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.Status;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.Text;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;

/** How interfaces, their names and their versions meet. */
class ProtocolsTest {
  @RegisterExtension
  final Rig rig = new Rig();

  @ProtocolInfo(protocolName = "greeter", protocolVersion = 1)
  interface GreeterV1 {
    String greet(String name);
  }

  @ProtocolInfo(protocolName = "greeter")
  interface GreeterV2 {
    long versionID = 2;

    String greet(String name);
  }

  @ProtocolInfo(protocolName = "greeter", protocolVersion = 1)
  interface LaterGreeterV1 {
    CompletionStage<String> greet(String name);

    String greet(String name, int times);

    void wave();
  }

  interface Counter {
    int next();
  }

  private RpcServer greeters() {
    return rig.start(RpcServer.builder()
        .register(GreeterV1.class, name -> "Hello, " + name)
        .register(GreeterV2.class, name -> "Hi, " + name)
        .register(Counter.class, () -> 1));
  }

  @Test
  void onePortServesSeveralProtocolsAndVersions() {
    RpcClient client = rig.client(greeters());
    assertEquals("Hello, A", client.proxy(GreeterV1.class).greet("A"));
    assertEquals("Hi, B", client.proxy(GreeterV2.class).greet("B"));
    assertEquals(1, client.proxy(Counter.class).next());
  }

  @Test
  void versionGivenToGetProxyIsTheOneCalled() {
    GreeterV1 proxy = RPC.getProxy(GreeterV1.class, 2, greeters().address(), new Configuration());
    rig.closing(() -> RPC.stopProxy(proxy));
    assertEquals("Hi, A", proxy.greet("A"));
  }

  @Test
  void unknownProtocolSaysWhichTheServerHas() {
    RpcClient client = rig.client(greeters());
    neverRan(
        Status.NO_SUCH_PROTOCOL,
        () -> client.proxy(Runnable.class).run(),
        "java.lang.Runnable",
        "greeter",
        Counter.class.getName());
    assertEquals(1, client.proxy(Counter.class).next());
  }

  @Test
  void unknownVersionSaysWhichTheServerHas() {
    GreeterV1 proxy = RPC.getProxy(GreeterV1.class, 7, greeters().address(), new Configuration());
    rig.closing(() -> RPC.stopProxy(proxy));
    neverRan(Status.VERSION_MISMATCH, () -> proxy.greet("A"), "version 7", "[1, 2]");
  }

  @Test
  void unknownMethodSaysWhichTheServerHas() {
    RpcServer server = greeters();
    LaterGreeterV1 proxy = rig.client(server).proxy(LaterGreeterV1.class);
    neverRan(
        Status.NO_SUCH_METHOD,
        () -> proxy.greet("A", 2),
        "LaterGreeterV1.greet at 127.0.0.1:" + server.address().getPort(),
        "greet(java.lang.String,int)",
        "[greet(java.lang.String)]");
    neverRan(Status.NO_SUCH_METHOD, proxy::wave, "wave()", "[greet(java.lang.String)]");
  }

  @Test
  void oneSideMayDeclareAFutureWhereTheOtherBlocks() {
    LaterGreeterV1 proxy = rig.client(greeters()).proxy(LaterGreeterV1.class);
    assertEquals("Hello, A", proxy.greet("A").toCompletableFuture().join());
  }

  @Test
  void registeringAVersionTwiceIsRefused() {
    RpcServer.Builder builder = RpcServer.builder().register(GreeterV1.class, name -> name);
    assertMentions(
        assertThrows(
                IllegalArgumentException.class,
                () -> builder.register(GreeterV1.class, name -> name))
            .getMessage(),
        "greeter is already registered in version 1");
  }

  interface Store<T> {
    T swap(T value);

    CompletableFuture<Void> clear();

    default String describe() {
      return "the caller's default";
    }

    static Thread ignored() {
      return Thread.currentThread();
    }
  }

  interface TextStore extends Store<Text> {}

  interface NarrowedStore extends Store<Text> {
    @Override
    Text swap(Text value);
  }

  static class Texts implements TextStore, NarrowedStore {
    @Override
    public Text swap(Text value) {
      return new Text(value + "!");
    }

    @Override
    public CompletableFuture<Void> clear() {
      return completedFuture(null);
    }

    @Override
    public String describe() {
      return "the server's";
    }
  }

  @Test
  void inheritedGenericAndDefaultMethodsAreRemote() {
    TextStore store = rig.serve(TextStore.class, new Texts());
    assertEquals(new Text("a!"), store.swap(new Text("a")));
    assertNull(store.clear().join());
    assertEquals("the server's", store.describe());
  }

  @Test
  void narrowedMethodIsReachedThroughEitherInterface() {
    NarrowedStore narrowed = rig.serve(NarrowedStore.class, new Texts());
    Store<Text> general = narrowed;
    assertEquals(new Text("a!"), narrowed.swap(new Text("a")));
    assertEquals(new Text("b!"), general.swap(new Text("b")));
  }

  interface Session extends AutoCloseable {
    void touch();

    @Override
    void close();

    @Override
    String toString();
  }

  @Test
  void objectMethodsAndCloseAreLocal() {
    Session handler = mock(Session.class);
    RpcServer server = rig.start(RpcServer.builder().register(Session.class, handler));
    Session proxy = RPC.getProxy(Session.class, server.address());
    Session view = RPC.withHeader(proxy, "a", "b");

    assertMentions(
        proxy.toString(), Session.class.getName(), ":" + server.address().getPort());
    assertEquals(System.identityHashCode(proxy), proxy.hashCode());
    assertNotEquals(proxy, view);
    proxy.close();
    proxy.close();

    neverRan(Status.CANCELLED, proxy::touch, "stopped");
    neverRan(Status.CANCELLED, view::touch, "stopped");
    verifyNoInteractions(handler);
  }

  @Test
  void proxiesToOneAddressShareAConnectionFromFirstUseToLastStop() {
    RpcServer server = greeters();
    GreeterV1 greeter = RPC.getProxy(GreeterV1.class, server.address());
    Counter counter = RPC.getProxy(Counter.class, server.address());
    assertEquals(0, ServerSeams.connections(server));

    greeter.greet("A");
    counter.next();
    assertEquals(1, ServerSeams.connections(server));

    RPC.stopProxy(greeter);
    assertEquals(1, counter.next());
    RPC.stopProxy(counter);
    eventually("the connection closes", () -> ServerSeams.connections(server) == 0);
  }

  private InetSocketAddress unusedAddress() {
    RpcServer gone = rig.start(RpcServer.builder());
    gone.close();
    return gone.address();
  }

  @Test
  void waitForProxyReturnsOnceTheServerIsUp() throws Exception {
    InetSocketAddress address = unusedAddress();
    Future<Counter> waiting =
        Rig.inThread(() -> RPC.waitForProxy(Counter.class, address, Duration.ofSeconds(30)));
    neverRan(
        Status.DEADLINE_EXCEEDED,
        () -> RPC.waitForProxy(Counter.class, address, Duration.ofMillis(300)),
        "300 ms: waitForProxy at ");
    assertFalse(waiting.isDone());

    rig.start(RpcServer.builder().bind(address).register(Counter.class, () -> 5));

    Counter counter = waiting.get();
    rig.closing(() -> RPC.stopProxy(counter));
    assertEquals(5, counter.next());
  }

  @Test
  void waitForProxyDoesNotWaitForAServerThatLacksTheProtocol() {
    InetSocketAddress address = greeters().address();
    neverRan(
        Status.NO_SUCH_PROTOCOL,
        () -> RPC.waitForProxy(Runnable.class, address, Duration.ofDays(1)),
        "java.lang.Runnable");
  }

  @Test
  void onlyInterfacesAreProtocolsAndOnlyProxiesCanBeStopped() {
    InetSocketAddress address = unusedAddress();
    assertThrows(IllegalArgumentException.class, () -> RPC.getProxy(Texts.class, address));
    assertThrows(IllegalArgumentException.class, () -> RPC.stopProxy("no proxy"));
  }
}
