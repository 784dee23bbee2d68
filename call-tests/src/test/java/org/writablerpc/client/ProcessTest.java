package org.writablerpc.client;

import static java.time.Duration.ofHours;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.writablerpc.testing.Eventually.eventually;
import static org.writablerpc.testing.Failures.assertMentions;
import static org.writablerpc.testing.Failures.mayHaveRun;

import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.ChildJvm;
import org.writablerpc.testing.Frames;
import org.writablerpc.testing.RawPeer;

/** What the library does to the JVM around it. Each test has a JVM of its own. */
class ProcessTest extends DeskFixture {
  @TempDir
  Path folder;

  private static RpcServer serve(Clerk clerk) throws IOException {
    return RpcServer.builder().register(Desk.class, clerk).start();
  }

  static final class ForgetfulClient {
    public static void main(String[] args) {
      InetSocketAddress server =
          new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.getInteger("port"));
      Desk.Async desk = RPC.withTimeout(RPC.getProxy(Desk.Async.class, server), ofHours(1));
      var unused = desk.promise("never answered");
      assertServes(desk);
      RpcClient.builder().address(server).build().proxy(Desk.class).echo("never closed");
    }
  }

  @Test
  void clientWithOpenCallsDoesNotKeepTheJvmAlive() throws Exception {
    ChildJvm.run(folder, ForgetfulClient.class, "-Dport=" + server().address().getPort());

    eventually("its call is cancelled", clerk.arrival("never answered")::isCancelled);
  }

  interface Closer {
    List<String> threadsThatKeepTheJvmAlive();

    void closeAndNeverReturn();
  }

  static final class UnattendedServer implements Closer {
    private static volatile RpcServer server;

    public static void main(String[] args) throws IOException {
      server = RpcServer.builder()
          .register(Closer.class, new UnattendedServer())
          .drainTimeout(Duration.ZERO)
          .start();
      System.out.println("port " + server.address().getPort() + ".");
    }

    @Override
    public List<String> threadsThatKeepTheJvmAlive() {
      return Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> !thread.isDaemon())
          .map(Thread::getName)
          .toList();
    }

    @Override
    public void closeAndNeverReturn() {
      server.close();
      new Semaphore(0).acquireUninterruptibly();
    }
  }

  @Test
  void serverKeepsTheJvmAliveUntilItIsClosedWhateverItsHandlersDo() throws Exception {
    ChildJvm child = rig.closing(new ChildJvm(folder, UnattendedServer.class));
    eventually("the server starts", () -> child.output().matches("(?s).*port \\d+\\..*"));
    int port = Integer.parseInt(child.output().replaceAll("(?s).*port (\\d+).*", "$1"));
    Closer closer =
        client(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)).proxy(Closer.class);

    eventually("main returns", () -> !closer.threadsThatKeepTheJvmAlive().contains("main"));
    assertMentions(closer.threadsThatKeepTheJvmAlive().toString(), "wrpc-server");
    mayHaveRun(Status.UNAVAILABLE, closer::closeAndNeverReturn);

    child.assertEndsWell();
  }

  /** Uses every kind of thread and descriptor that the library has, and closes all. */
  public static final class Exercise implements Callable<Void> {
    @Override
    public Void call() throws IOException {
      Clerk clerk = new Clerk();
      try (RpcServer server = serve(clerk);
          RpcClient client = RpcClient.builder().address(server.address()).build()) {
        Desk shared = RPC.getProxy(Desk.class, server.address());
        assertEquals(MIB, shared.fetch(MIB).length);
        Future<?> blocked = client.proxy(Desk.Async.class).hold("blocked");
        clerk.arrival("blocked").onCancel(clerk::answerAll);
        blocked.cancel(false);
        assertEquals("after", shared.hold("after"));
        RPC.stopProxy(shared);
        assertThrows(
            BindException.class,
            () -> RpcServer.builder().bind(server.address()).start());
      }
      return null;
    }
  }

  static final class CountsLeftovers {
    public static void main(String[] args) throws IOException {
      Set<Thread> threads = Thread.getAllStackTraces().keySet();
      // The JDK keeps a descriptor of its own once any channel has been closed.
      SocketChannel.open().close();
      long descriptors = descriptors();

      for (int i = 0; i < 3; i++) {
        new Exercise().call();
        assertEquals(descriptors, descriptors());
      }

      eventually(
          "no thread is left",
          () -> threads.containsAll(Thread.getAllStackTraces().keySet()));
    }

    /** Sockets, pipes and polls. The JVM keeps jars and random devices, which have real paths. */
    private static long descriptors() {
      return Stream.of(new File("/proc/self/fd").listFiles())
          .filter(each -> each.exists() && !hasRealPath(each))
          .count();
    }

    private static boolean hasRealPath(File descriptor) {
      try {
        return Files.exists(descriptor.toPath().toRealPath());
      } catch (IOException none) {
        return false;
      }
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void noThreadOrDescriptorIsLeftAfterTheLastClose() throws Exception {
    ChildJvm.run(folder, CountsLeftovers.class);
  }

  static final class Unloads {
    public static void main(String[] args) throws Exception {
      WeakReference<ClassLoader> loader = exerciseInOwnLoader();
      eventually("the loader is collected", () -> {
        System.gc();
        return loader.refersTo(null);
      });
    }

    private static WeakReference<ClassLoader> exerciseInOwnLoader() throws Exception {
      List<URL> path = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        path.add(Path.of(entry).toUri().toURL());
      }
      try (URLClassLoader loader =
          new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
        Object exercise =
            loader.loadClass(Exercise.class.getName()).getConstructor().newInstance();
        FutureTask<?> task = new FutureTask<>((Callable<?>) exercise);
        Thread caller = new Thread(task);
        caller.setContextClassLoader(loader);
        caller.start();
        task.get();
        return new WeakReference<>(loader);
      }
    }
  }

  @Test
  void classLoaderCanBeCollectedOnceItsCallersHaveEnded() throws Exception {
    ChildJvm.run(folder, Unloads.class);
  }

  static final class Overwhelmed {
    public static void main(String[] args) throws Exception {
      Clerk clerk = new Clerk();
      byte[] load = new byte[2 * MIB];
      byte[] fetch = Frames.target("desk", "fetch(int)");
      byte[] large = rawCall(0, "hold", "x".repeat(load.length));
      try (RpcServer server = serve(clerk);
          RawPeer stalled = RawPeer.connect(server.address()).greet();
          RawPeer bursting = RawPeer.connect(server.address()).greet();
          RpcClient client = RpcClient.builder().address(server.address()).build()) {
        for (int id = 0; id < 200; id++) {
          stalled.send(Frames.frame(Frames.CALL, id, fetch, Frames.body(int.class, load.length)));
          System.arraycopy(Frames.prefix(large.length, Frames.CALL, id), 0, large, 0, 9);
          bursting.send(large);
        }
        assertMentions(bursting.expect(Frames.FAILURE).payload(), "no room");
        assertEquals(MIB, client.proxy(Desk.class).weigh(new byte[MIB]));
        clerk.answerAll();
      }
    }
  }

  @Test
  void defaultsWithstandABurstAndAStalledReaderOnASmallHeap() throws Exception {
    String output =
        ChildJvm.run(folder, Overwhelmed.class, "-Xmx256m", "-XX:+ExitOnOutOfMemoryError");

    assertFalse(output.contains("OutOfMemory"), output);
  }
}
