package org.writablerpc.core.internal.transport;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.Objects;

/** The kinds of address that work, and how messages show them. */
public final class Addresses {
  private Addresses() {}

  /** Checks a setter's address. */
  public static SocketAddress check(SocketAddress address) {
    Objects.requireNonNull(address, "address");
    if (!(address instanceof InetSocketAddress || address instanceof UnixDomainSocketAddress)) {
      throw new IllegalArgumentException("An address is an InetSocketAddress or a"
          + " UnixDomainSocketAddress, not a " + address.getClass().getName());
    }
    return address;
  }

  /** Whether the host is given as a number, so that no lookup can change it. */
  public static boolean isLiteral(InetSocketAddress address) {
    String host = address.getHostString();
    return NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
  }

  /** Whether traffic to this resolved address stays on the machine. */
  public static boolean isLocal(SocketAddress address) {
    return !(address instanceof InetSocketAddress inet)
        || inet.getAddress().isLoopbackAddress()
        || inet.getAddress().isAnyLocalAddress();
  }

  /** Such as {@code 127.0.0.1:4000}, with no name lookup. */
  public static String describe(SocketAddress address) {
    return address instanceof InetSocketAddress inet
        ? NetUtil.toSocketAddressString(inet.getHostString(), inet.getPort())
        : "unix:" + address;
  }
}
