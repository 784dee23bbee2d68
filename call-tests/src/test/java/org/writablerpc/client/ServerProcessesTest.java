package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.mayHaveRun;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.client.ServerProcess.Ledger;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;

/** Three server processes behind one proxy, all with default settings. */
class ServerProcessesTest {
  private static final int CALLERS = 8;

  @RegisterExtension
  final Rig rig = new Rig();

  @TempDir
  Path folder;

  private final List<ServerProcess> processes = new ArrayList<>();
  private final List<Future<?>> callers = new ArrayList<>();
  private final AtomicInteger calls = new AtomicInteger();
  private final Map<Integer, RpcException> plainFailures = new ConcurrentHashMap<>();
  private final Map<Integer, RpcException> idempotentFailures = new ConcurrentHashMap<>();
  private volatile boolean stopped;
  private Ledger ledger;

  @BeforeEach
  void startThree() throws IOException {
    ServerProcess a = start(0);
    ServerProcess b = start(0);
    ServerProcess c = start(0);
    ledger = rig.build(RpcClient.builder().address(a.address(), b.address(), c.address()))
        .proxy(Ledger.class);
    rig.closing(() -> stopped = true);
  }

  @Test
  void aRollingRestartUnderLoadFailsNoCallAndRunsNoneTwice() throws Exception {
    load(ledger::plain, plainFailures);
    load(ledger::plain, plainFailures);

    for (ServerProcess old : List.copyOf(processes)) {
      awaitCallsOn(old);
      old.stop();
      // The next one goes as soon as this one listens, before the client can know of it.
      assertEquals(old.address(), start(old.address().getPort()).address());
    }
    processes.subList(3, 6).forEach(this::awaitCallsOn);
    stopLoad();

    assertEquals(Map.of(), plainFailures);
    IntStream.range(0, calls.get()).forEach(call -> assertEquals(1, runsOf(call), "call " + call));
  }

  @Test
  void killingOneFailsOnlyThePlainCallsThatWereOpenOnIt() throws Exception {
    ServerProcess victim = processes.get(0);
    load(ledger::plain, plainFailures);
    load(ledger::idempotent, idempotentFailures);
    processes.forEach(this::awaitCallsOn);
    Map<Integer, Future<?>> plain = new HashMap<>();
    List<CompletableFuture<?>> idempotent = new ArrayList<>();
    while (plain.keySet().stream().filter(call -> victim.runsOf(call) > 0).count() < 5) {
      int call = calls.getAndIncrement();
      plain.put(call, ledger.held(call));
      eventually("the call runs", () -> runsOf(call) == 1);
      idempotent.add(ledger.heldIdempotent(calls.getAndIncrement()));
    }

    victim.close();

    processes.subList(1, 3).forEach(this::awaitCallsOn);
    plain.forEach((call, future) -> {
      if (victim.runsOf(call) > 0) {
        mayHaveRun(Status.UNAVAILABLE, future);
      }
    });
    stopLoad();
    String where = ":" + victim.address().getPort() + " failed";
    assertEquals(Map.of(), idempotentFailures);
    assertTrue(plainFailures.size() <= CALLERS, plainFailures.toString());
    plainFailures.forEach((call, failure) -> {
      assertTrue(failure.mayHaveRun() && failure.getMessage().contains(where), failure.toString());
      assertEquals(victim.runsOf(call), runsOf(call), "runs on the other servers");
    });
    for (ServerProcess survivor : processes.subList(1, 3)) {
      survivor.stop();
    }
    idempotent.forEach(CompletableFuture::join);
    for (int call : plain.keySet()) {
      assertEquals(1, runsOf(call));
      if (victim.runsOf(call) == 0) {
        plain.get(call).get();
      }
    }
  }

  private ServerProcess start(int port) throws IOException {
    ServerProcess process = rig.closing(new ServerProcess(folder, port));
    processes.add(process);
    return process;
  }

  private void load(IntConsumer method, Map<Integer, RpcException> failures) {
    for (int i = 0; i < CALLERS; i++) {
      callers.add(Rig.inThread(() -> {
        while (!stopped && calls.get() < ServerProcess.MOST_CALLS - 1000) {
          int call = calls.getAndIncrement();
          try {
            method.accept(call);
          } catch (RpcException e) {
            failures.put(call, e);
          }
        }
      }));
    }
  }

  private void stopLoad() throws Exception {
    stopped = true;
    for (Future<?> caller : callers) {
      caller.get();
    }
  }

  private void awaitCallsOn(ServerProcess process) {
    int from = calls.get();
    eventually(
        "the server gets calls",
        () -> IntStream.range(from, calls.get()).map(process::runsOf).sum() >= 100);
  }

  private int runsOf(int call) {
    return processes.stream().mapToInt(process -> process.runsOf(call)).sum();
  }
}
