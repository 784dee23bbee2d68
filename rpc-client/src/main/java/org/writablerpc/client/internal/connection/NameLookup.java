package org.writablerpc.client.internal.connection;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;

/** Asks the name service. */
public final class NameLookup {
  private NameLookup() {}

  /** Returns every address that the name has now. It blocks. */
  public static List<SocketAddress> addressesOf(InetSocketAddress name)
      throws UnknownHostException {
    return Arrays.stream(InetAddress.getAllByName(name.getHostString()))
        .<SocketAddress>map(each -> new InetSocketAddress(each, name.getPort()))
        .toList();
  }
}
