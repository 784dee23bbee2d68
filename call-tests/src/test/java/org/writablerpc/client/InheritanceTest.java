package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.URL;
import java.net.URLClassLoader;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.security.auth.Subject;
import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Eventually;

/** A library thread inherits nothing from whoever caused its start. */
@SuppressWarnings({"removal", "ThreadPriorityCheck"}) // These are what could be inherited.
class InheritanceTest {
  private static final InheritableThreadLocal<String> TENANT = new InheritableThreadLocal<>();

  @RegisterExtension
  final Rig rig = new Rig();

  interface Desk {
    void relayAsAlice();

    List<String> inherited();
  }

  private static void asAlice(Runnable action) {
    Subject alice = new Subject(true, Set.of(new X500Principal("CN=alice")), Set.of(), Set.of());
    Thread thread = Thread.currentThread();
    TENANT.set("alice");
    thread.setPriority(Thread.MIN_PRIORITY);
    try {
      Subject.doAs(alice, (PrivilegedAction<Void>) () -> {
        action.run();
        return null;
      });
    } finally {
      thread.setPriority(Thread.NORM_PRIORITY);
      TENANT.remove();
    }
  }

  private static List<String> inheritedByThisThread() {
    Thread thread = Thread.currentThread();
    Subject subject =
        Runtime.version().feature() < 23 ? Subject.getSubject(AccessController.getContext()) : null;
    return Stream.of(
            subject == null ? null : "a subject",
            TENANT.get(),
            thread.getThreadGroup().getName().equals("alice's") ? "a group" : null,
            thread.getContextClassLoader() instanceof URLClassLoader ? "a loader" : null)
        .filter(Objects::nonNull)
        .toList();
  }

  @Test
  void aHandlerThatCallsAsAUserLeavesHerToNoOtherHandler() {
    Runnable inner = rig.serve(Runnable.class, () -> {});
    Desk desk = rig.serve(Desk.class, new Desk() {
      @Override
      public void relayAsAlice() {
        asAlice(inner);
      }

      @Override
      public List<String> inherited() {
        return inheritedByThisThread();
      }
    });

    desk.relayAsAlice();

    for (int i = 0; i < 200; i++) {
      assertEquals(List.of(), desk.inherited());
    }
  }

  @Test
  void norDoesTheFirstCallerLeaveAnythingOnAClientsThreads() throws Exception {
    RpcServer server = rig.start(Vault.server());
    CompletableFuture<List<String>> inResolver = new CompletableFuture<>();
    CompletableFuture<List<String>> inContinuation = new CompletableFuture<>();
    CompletableFuture<Integer> priority = new CompletableFuture<>();
    Resolver dns = Resolver.dns("localhost", server.address().getPort());
    CountDownLatch chained = new CountDownLatch(1);
    FutureTask<Void> first = new FutureTask<>(
        () -> asAlice(() -> {
          RpcClient client = rig.build(RpcClient.builder()
              .resolver(listener -> dns.watch(addresses -> {
                inResolver.complete(inheritedByThisThread());
                Eventually.await(chained);
                listener.accept(addresses);
              })));
          var unused = client.proxy(Vault.class).readLater(new Vault.Probe()).thenRun(() -> {
            inContinuation.complete(inheritedByThisThread());
            priority.complete(Thread.currentThread().getPriority());
          });
          chained.countDown();
        }),
        null);
    Thread caller = new Thread(new ThreadGroup("alice's"), first);
    caller.setContextClassLoader(new URLClassLoader(new URL[0], getClass().getClassLoader()));

    caller.start();
    first.get();

    assertEquals(List.of(), inResolver.get());
    assertEquals(List.of(), inContinuation.get());
    assertEquals(Thread.NORM_PRIORITY, priority.get());
  }
}
