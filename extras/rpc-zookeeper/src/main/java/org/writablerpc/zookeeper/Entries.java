package org.writablerpc.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a server's node holds: {@code host:port}, with an IPv6 address in brackets. */
final class Entries {
  private static final String NAME = "[\\w.-]+";
  private static final Pattern ENTRY =
      Pattern.compile("(?:(" + NAME + ")|\\[([\\w:.%-]+)]):(\\d{1,5})");

  private Entries() {}

  static boolean isHost(String host) {
    try {
      // A URI checks what stands in brackets as an IPv6 address.
      return host.matches(NAME) || ("[" + host + "]").equals(new URI("//[" + host + "]").getHost());
    } catch (URISyntaxException e) {
      return false;
    }
  }

  static byte[] write(InetSocketAddress address) {
    String host = address.getHostString();
    return ((host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort())
        .getBytes(UTF_8);
  }

  /** The address is unresolved, so that the client looks it up for each connection. */
  static Optional<InetSocketAddress> read(byte[] data) {
    Matcher entry = ENTRY.matcher(new String(data, UTF_8).strip());
    int port = entry.matches() ? Integer.parseInt(entry.group(3)) : 0;
    if (port < 1 || port > 65_535) {
      return Optional.empty();
    }
    String host = entry.group(1) != null ? entry.group(1) : entry.group(2);
    return Optional.of(InetSocketAddress.createUnresolved(host, port));
  }
}
