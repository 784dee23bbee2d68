package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.DataInput;
import java.io.DataOutput;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.Status;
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

  interface Lookout {
    Witness witness();

    String show(Object value);
  }

  @BeforeEach
  void serve() {
    Lookout lookout = new Lookout() {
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
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    ClassLoader plugin = new ClassLoader(usual) {};
    Lookout first = proxy();

    thread.setContextClassLoader(plugin);
    try {
      assertSame(plugin, proxy().witness().getConf().getClassLoader());
    } finally {
      thread.setContextClassLoader(usual);
    }
    assertSame(usual, first.witness().getConf().getClassLoader());
  }

  @Test
  void clientMakesAWorkingProxyAfterAnEarlierOneIsStopped() {
    RpcClient client = rig.client(address);
    RPC.stopProxy(client.proxy(Lookout.class));

    assertEquals("1", client.proxy(Lookout.class).show(1));
  }

  @Test
  void depthSetBetweenTwoProxiesHoldsForTheSecond() {
    Configuration conf = new Configuration();
    List<List<Integer>> nested = List.of(List.of(1));
    assertEquals("[[1]]", proxy(conf).show(nested));

    conf.setInt(Configuration.MAX_DEPTH, 1);

    neverRan(Status.TOO_LARGE, () -> proxy(conf).show(nested));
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
