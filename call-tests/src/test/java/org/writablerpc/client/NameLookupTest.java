package org.writablerpc.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.writablerpc.testing.Failures.neverRan;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.ChildJvm;

/** Host names, in a JVM whose only name service is a file that the test writes. */
@EnabledOnOs(OS.LINUX) // For a second loopback address, and a named pipe.
class NameLookupTest {
  private static final String NAME = "service.test";

  @TempDir
  Path folder;

  private void run(Class<?> main) throws Exception {
    ChildJvm.run(
        folder,
        main,
        "-Djdk.net.hosts.file=" + folder.resolve("hosts"),
        "-Dsun.net.inetaddr.ttl=0",
        "-Djava.security.properties="
            + Files.writeString(folder.resolve("security"), "networkaddress.cache.negative.ttl=0"));
  }

  private static RpcServer serve(String host, int port, Clerk clerk) throws IOException {
    return RpcServer.builder().bind(host, port).register(Desk.class, clerk).start();
  }

  private static void answer(String folder, String... addresses) throws IOException {
    Files.write(
        Path.of(folder, "hosts"),
        Stream.of(addresses).map(ip -> ip + " " + NAME).toList());
  }

  static final class Moves {
    @SuppressWarnings("AddressSelection") // Users do make such addresses.
    public static void main(String[] args) throws IOException {
      Clerk moved = new Clerk();
      answer(args[0]);
      // The port is held on the new address first, so that it is certainly free there.
      try (RpcServer second = serve("127.0.0.3", 0, moved);
          RpcServer first = serve("127.0.0.2", second.address().getPort(), new Clerk())) {
        int port = first.address().getPort();
        Desk unresolved = RPC.getProxy(Desk.class, InetSocketAddress.createUnresolved(NAME, port));
        neverRan(Status.UNAVAILABLE, () -> unresolved.echo("early"), "unknown host", NAME);
        answer(args[0], "127.0.0.2");
        Desk resolved = RpcClient.builder()
            .address(new InetSocketAddress(NAME, port))
            .build()
            .proxy(Desk.class);
        unresolved.echo("before");
        resolved.echo("before");

        first.close();
        answer(args[0], "127.0.0.3");
        unresolved.echo("moved");
        answer(args[0], "127.0.0.2", "127.0.0.3");
        resolved.echo("second answer");

        assertEquals(List.of("moved", "second answer"), moved.log());
      }
    }
  }

  @Test
  void sameProxyFollowsAChangedAnswerAndTriesEachAddressOfIt() throws Exception {
    run(Moves.class);
  }

  static final class Waits {
    public static void main(String[] args) throws Exception {
      try (RpcServer server = serve("127.0.0.1", 0, new Clerk())) {
        Desk.Async named = RPC.getProxy(
            Desk.Async.class,
            InetSocketAddress.createUnresolved(NAME, server.address().getPort()));
        CompletableFuture<String> waiting = named.echo("waiting");

        // Opening the pipe returns when the lookup has opened it too, and is waiting to read.
        try (OutputStream pipe = Files.newOutputStream(Path.of(args[0], "hosts"))) {
          for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
            RpcClient other = RpcClient.builder().address(server.address()).build();
            assertEquals("other", other.proxy(Desk.class).echo("other"));
          }
          neverRan(Status.DEADLINE_EXCEEDED, RPC.withTimeout(named, ofMillis(1)).echo("hasty"));
          assertFalse(waiting.isDone());
          pipe.write(("127.0.0.1 " + NAME + "\n").getBytes(UTF_8));
        }

        assertEquals("waiting", waiting.join());
      }
    }
  }

  @Test
  void slowLookupDelaysNoOtherPeerAndNoDeadline() throws Exception {
    String hosts = folder.resolve("hosts").toString();
    assertEquals(0, new ProcessBuilder("mkfifo", hosts).start().waitFor());

    run(Waits.class);
  }
}
