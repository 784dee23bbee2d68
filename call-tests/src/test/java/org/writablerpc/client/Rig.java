package org.writablerpc.client;

import static org.writablerpc.testing.Eventually.eventually;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.writablerpc.server.RpcServer;
import org.writablerpc.server.ServerSeams;
import org.writablerpc.testing.MovableClock;

/**
 * Starts loopback servers and clients for one test. Afterwards it closes them, and checks that
 * neither side still counts any memory as held.
 */
final class Rig implements AfterEachCallback {
  final MovableClock clock = new MovableClock();

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final List<RpcServer> servers = new ArrayList<>();
  private final List<RpcClient> clients = new ArrayList<>();

  /** Serves one protocol with default settings, and returns a proxy for it. */
  <T> T serve(Class<T> protocol, T implementation) {
    return client(start(RpcServer.builder().register(protocol, implementation))).proxy(protocol);
  }

  RpcServer start(RpcServer.Builder builder) {
    try {
      return track(builder.start());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A server whose time moves only with {@link #clock}. */
  RpcServer startOnClock(RpcServer.Builder builder) throws IOException {
    RpcServer server = track(ServerSeams.start(builder, clock));
    closing(() -> {
      Future<?> closed = inThread(server::close);
      eventually("the server closes", () -> {
        clock.advance(Duration.ofSeconds(10));
        return closed.isDone();
      });
    });
    return server;
  }

  RpcClient client(RpcServer server) {
    return client(server.localAddress());
  }

  RpcClient client(SocketAddress address) {
    return build(RpcClient.builder().address(address));
  }

  RpcClient build(RpcClient.Builder builder) {
    RpcClient client = closing(builder.build());
    clients.add(client);
    return client;
  }

  /** A client whose time moves only with {@link #clock}. */
  RpcClient clientOnClock(SocketAddress address) {
    RpcClient client = build(RpcClient.builder().address(address).ticker(clock));
    clock.drive(client.engine().context().loops());
    return client;
  }

  /** Closes something after the test, before all that was opened earlier. */
  <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  static <T> Future<T> inThread(Callable<T> action) {
    FutureTask<T> task = new FutureTask<>(action);
    Thread thread = new Thread(task, "test-caller");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  static Future<?> inThread(Runnable action) {
    return inThread(() -> {
      action.run();
      return null;
    });
  }

  private RpcServer track(RpcServer server) {
    servers.add(server);
    return closing(server);
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
    for (RpcServer server : servers) {
      eventually("the server holds nothing", () -> ServerSeams.heldBytes(server) == 0);
    }
    for (RpcClient client : clients) {
      eventually(
          "the client holds nothing", () -> client.engine().context().account().held() == 0);
    }
  }
}
