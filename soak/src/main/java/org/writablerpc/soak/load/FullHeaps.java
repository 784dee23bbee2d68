package org.writablerpc.soak.load;

import java.io.BufferedReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.writablerpc.client.RpcClient;
import org.writablerpc.core.RpcException;
import org.writablerpc.server.RpcServer;
import org.writablerpc.soak.Jvm;
import org.writablerpc.soak.Options;
import org.writablerpc.soak.Soak;
import org.writablerpc.soak.Verdict;

/** Calls a {@link Glutton} while it keeps filling its heap, and checks that it recovers. */
public final class FullHeaps implements Soak.Trial {
  private static final int CALLERS = 6;
  private static final int HANG_SECONDS = 40;

  @Override
  public void run(Options options, Verdict verdict) throws Exception {
    Ledger ledger = Ledger.create();
    Path log = Path.of(System.getProperty("soak.target", "target"), "full-heap.log");
    try (RpcServer own = Worker.serve(Ledger.create())) {
      Process glutton = Jvm.with(List.of(
              "-Xmx32m",
              Glutton.class.getName(),
              ledger.file.toString(),
              String.valueOf(own.address().getPort()),
              options.text("--times")))
          .redirectError(ProcessBuilder.Redirect.to(log.toFile()))
          .start();
      try {
        observe(glutton, ledger, verdict);
      } finally {
        glutton.destroyForcibly().waitFor();
      }
    }
  }

  private static void observe(Process glutton, Ledger ledger, Verdict verdict) throws Exception {
    BufferedReader says = glutton.inputReader();
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(says.readLine()));
    AtomicLong ids = new AtomicLong();
    AtomicLong failed = new AtomicLong();
    AtomicBoolean over = new AtomicBoolean();
    Crowd crowd = new Crowd();
    for (int i = 0; i < CALLERS; i++) {
      int callsEach = i < 2 ? 5 : 500;
      crowd.add(() -> {
        while (!over.get()) {
          if (visit(address, callsEach, ids, ledger, verdict) != null) {
            failed.incrementAndGet();
          }
        }
      });
    }
    says.readLine();
    over.set(true);
    crowd.await(HANG_SECONDS);
    System.out.printf("%,d calls, of which %,d failed%n", ids.get(), failed.get());

    Thread.sleep(Glutton.RECOVERY_MILLIS);
    for (int i = 0; i < CALLERS; i++) {
      RpcException failure = visit(address, 10, ids, ledger, verdict);
      verdict.check(failure == null, "The server has not recovered: %s", failure);
    }
    glutton.getOutputStream().close();
    String last = "nothing";
    for (String line; (line = says.readLine()) != null; last = line) {
      System.out.println(line);
    }
    verdict.check(last.equals("PASSED"), "The other JVM ended with: %s", last);
    ledger.audit(ids.get(), verdict);
  }

  /** Makes quick and blocking calls on a new connection, and returns the first failure or null. */
  private static RpcException visit(
      InetSocketAddress address, int calls, AtomicLong ids, Ledger ledger, Verdict verdict) {
    try (RpcClient client =
        RpcClient.builder().address(address).timeout(Duration.ofSeconds(1)).build()) {
      Work work = client.proxy(Work.class);
      for (int i = 0; i < calls; i++) {
        long id = ids.getAndIncrement();
        try {
          long reply = i % 2 == 0 ? work.echo(id) : work.sleep(id, 1);
          verdict.check(reply == id, "Call %d got a reply that is not its own", id);
          ledger.ended(id, Ledger.ANSWERED);
        } catch (RpcException e) {
          ledger.ended(id, e.mayHaveRun() ? Ledger.MAY_HAVE_RUN : Ledger.NEVER_RAN);
          return e;
        }
      }
      return null;
    }
  }
}
