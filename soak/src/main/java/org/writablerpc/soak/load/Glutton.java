package org.writablerpc.soak.load;

import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcException;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerStatistics;
import org.writablerpc.soak.Verdict;

/** A JVM with a server and a busy client, whose application fills the heap again and again. */
final class Glutton {
  private static final int CALLERS = 4;

  /** Past the clients' timeouts, by which they must have dropped a damaged connection. */
  static final int RECOVERY_MILLIS = 3000;

  private static volatile Object[] hoard;
  private static volatile boolean over;

  private Glutton() {}

  /** The arguments are the ledger, the port of a server to call, and how often to fill the heap. */
  public static void main(String[] args) throws Exception {
    Verdict verdict = new Verdict();
    try {
      run(Path.of(args[0]), Integer.parseInt(args[1]), Integer.parseInt(args[2]), verdict);
    } catch (Throwable t) {
      verdict.crashed(t);
    }
    System.out.println(verdict);
    System.exit(0);
  }

  private static void run(Path ledger, int port, int times, Verdict verdict) throws Exception {
    RpcServer server = Worker.serve(new Ledger(ledger));
    // As in any application, the JDK's formatter is initialized before the heap is first full.
    System.out.printf("%d%n", server.address().getPort());
    RpcClient client = RpcClient.builder()
        .address(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
        .timeout(Duration.ofSeconds(1))
        .handshakeTimeout(Duration.ofSeconds(1))
        .deadPeerTimeout(Duration.ofSeconds(1))
        .build();
    Work work = client.proxy(Work.class);
    Crowd crowd = new Crowd();
    for (int i = 0; i < CALLERS; i++) {
      Work.Async async = i % 2 == 0 ? null : client.proxy(Work.Async.class);
      crowd.add(() -> keepCalling(work, async, verdict));
    }
    Thread.sleep(1000);
    for (int i = 0; i < times; i++) {
      fillHeapForAMoment();
      Thread.sleep(50);
    }
    System.out.println("over");
    over = true;
    System.in.transferTo(OutputStream.nullOutputStream());

    crowd.await(10);
    Thread.sleep(500); // The other JVM's last connections are closing.
    verdict.check(work.echo(1) == 1, "The client got a wrong reply");
    ServerStatistics left = server.statistics();
    System.out.printf("%s%n%s%n", client.statistics(), left);
    verdict.check(left.connections() + left.queuedJobs() == 0, "The server is not idle");
    CompletableFuture.runAsync(server::close).get(10, TimeUnit.SECONDS);
  }

  private static void keepCalling(Work work, Work.Async async, Verdict verdict)
      throws InterruptedException {
    for (long id = 0; !over; id++) {
      long reply;
      try {
        reply = async == null ? work.echo(id) : async.echo(id).get(2, TimeUnit.SECONDS);
      } catch (RpcException | ExecutionException | TimeoutException | OutOfMemoryError e) {
        Thread.sleep(2);
        continue;
      }
      if (reply != id) {
        verdict.check(false, "Call %d got a reply that is not its own", id);
      }
    }
  }

  private static void fillHeapForAMoment() throws InterruptedException {
    for (int length = 1 << 20; length > 0; ) {
      try {
        Object[] more = new Object[length];
        more[0] = hoard;
        hoard = more;
      } catch (OutOfMemoryError e) {
        length /= 16;
      }
    }
    try {
      Thread.sleep(20);
    } finally {
      hoard = null;
    }
  }
}
