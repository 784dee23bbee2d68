package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.DataInput;
import java.io.DataOutput;
import java.lang.ref.WeakReference;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.client.internal.proxy.Protocols;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.io.Configuration;
import org.writablerpc.io.Configured;
import org.writablerpc.io.Writable;
import org.writablerpc.server.RpcServer;

/** A further proxy for one interface reuses the first one's inspection, while that still holds. */
class FurtherProxyTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private InetSocketAddress address;

  /** Shows which configuration the proxy's codecs have. */
  static final class Witness extends Configured implements Writable {
    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }

  record Note(int number) {}

  interface Lookout {
    Object note();

    Witness witness();

    String show(Object value);
  }

  @BeforeEach
  void serve() {
    Lookout lookout = new Lookout() {
      @Override
      public Object note() {
        return new Note(1);
      }

      @Override
      public Witness witness() {
        return new Witness();
      }

      @Override
      public String show(Object value) {
        return value.toString();
      }
    };
    address = rig.start(RpcServer.builder().register(Lookout.class, lookout)).address();
  }

  private Lookout proxy() {
    return stopLater(RPC.getProxy(Lookout.class, address));
  }

  private Lookout proxy(Configuration conf) {
    return stopLater(RPC.getProxy(Lookout.class, 1, address, conf));
  }

  private Lookout stopLater(Lookout proxy) {
    rig.closing(() -> RPC.stopProxy(proxy));
    return proxy;
  }

  private static <T> T inContextOf(ClassLoader loader, Supplier<T> action) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return action.get();
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  @Test
  void proxiesShareCodecsButStopSeparately() {
    Lookout first = proxy();
    Lookout second = proxy();
    Configuration conf = first.witness().getConf();

    RPC.stopProxy(first);

    assertSame(conf, second.witness().getConf());
    neverRan(Status.CANCELLED, first::witness);
  }

  @Test
  void eachProxyHasTheConfigurationThatItWasGiven() {
    Configuration one = new Configuration();
    Configuration other = new Configuration();

    List<Lookout> proxies = List.of(proxy(one), proxy(other), proxy(), proxy(one));

    assertSame(one, proxies.get(0).witness().getConf());
    assertSame(other, proxies.get(1).witness().getConf());
    assertNotSame(other, proxies.get(2).witness().getConf());
    assertSame(one, proxies.get(3).witness().getConf());
  }

  @Test
  void defaultConfigurationHasTheContextLoaderOfWhoeverMadeTheProxy() {
    ClassLoader plugin = new ClassLoader() {};
    Lookout first = proxy();

    Lookout second = inContextOf(plugin, this::proxy);

    assertSame(plugin, second.witness().getConf().getClassLoader());
    assertNotSame(plugin, first.witness().getConf().getClassLoader());
  }

  @Test
  void depthSetBetweenTwoProxiesHoldsForTheSecond() {
    Configuration conf = new Configuration();
    RpcClient client = rig.build(RpcClient.builder().address(address).configuration(conf));
    Lookout first = client.proxy(Lookout.class);
    List<List<Integer>> nested = List.of(List.of(1));

    conf.setInt(Configuration.MAX_DEPTH, 1);

    neverRan(Status.TOO_LARGE, () -> client.proxy(Lookout.class).show(nested));
    assertEquals("[[1]]", first.show(nested));
  }

  @Test
  void filterSetBetweenTwoProxiesHoldsForTheSecond() {
    Configuration conf = new Configuration().allow(Note.class);
    RpcClient client = rig.build(RpcClient.builder().address(address).configuration(conf));
    Lookout first = client.proxy(Lookout.class);
    assertEquals(new Note(1), first.note());

    conf.setClassFilter(type -> false);

    RpcException refusal = assertThrows(RpcException.class, client.proxy(Lookout.class)::note);
    assertEquals(Status.BAD_DATA, refusal.status());
    RPC.stopProxy(first);
  }

  @Test
  void clientSharesAnInspectionExceptWithAnotherContextLoader() {
    Configuration conf = new Configuration();
    RpcClient client = rig.build(RpcClient.builder().address(address).configuration(conf));
    Protocols protocols = client.engine().protocols();
    Protocol inspected = protocols.get(Lookout.class, conf);

    assertSame(inspected, protocols.get(Lookout.class, conf));
    assertNotSame(
        inspected, inContextOf(new ClassLoader() {}, () -> protocols.get(Lookout.class, conf)));
  }

  @Test
  void pluginsLoaderIsCollectedWhileAnotherProxyKeepsTheClientOpen() {
    proxy();
    WeakReference<ClassLoader> dropped = inContextOf(new ClassLoader() {}, () -> {
      Lookout own = RPC.getProxy(Lookout.class, address);
      ClassLoader plugin = own.witness().getConf().getClassLoader();
      RPC.stopProxy(own);
      return new WeakReference<>(plugin);
    });

    eventually("the loader is collected", () -> {
      System.gc();
      return dropped.refersTo(null);
    });
  }

  @Test
  void refusedProtocolKeepsNoClientOpen() {
    Lookout proxy = proxy();
    Configuration conf = proxy.witness().getConf();

    assertThrows(IllegalArgumentException.class, () -> RPC.getProxy(String.class, address));
    RPC.stopProxy(proxy);

    assertNotSame(conf, proxy().witness().getConf(), "The client outlived its last proxy");
  }
}
