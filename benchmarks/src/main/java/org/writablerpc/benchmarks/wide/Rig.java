package org.writablerpc.benchmarks.wide;

import java.io.IOException;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.writablerpc.client.RpcClient;
import org.writablerpc.server.RpcServer;

/** The servers and the client of one figure. A row changes the fields that its feature needs. */
final class Rig implements AutoCloseable {
  final RpcServer.Builder server = RpcServer.builder();
  final RpcClient.Builder client = RpcClient.builder();
  int servers = 1;
  ExecutorService callers = Executors.newCachedThreadPool();

  private final Deque<Runnable> closers = new ArrayDeque<>();

  /** Starts the servers, and returns their addresses. */
  <T> SocketAddress[] serve(Class<T> protocol, T service) throws IOException {
    server.register(protocol, service);
    SocketAddress[] addresses = new SocketAddress[servers];
    for (int i = 0; i < servers; i++) {
      RpcServer started = server.start();
      onClose(started::close);
      addresses[i] = started.localAddress();
    }
    return addresses;
  }

  /** Starts the servers, and returns a client of them. */
  <T> RpcClient clientOf(Class<T> protocol, T service) throws IOException {
    RpcClient built = client.address(serve(protocol, service)).build();
    onClose(built::close);
    return built;
  }

  /** Starts the servers, and returns a proxy to them. */
  <T> T connect(Class<T> protocol, T service) throws IOException {
    return clientOf(protocol, service).proxy(protocol);
  }

  void onClose(Runnable closer) {
    closers.push(closer);
  }

  @Override
  public void close() {
    callers.shutdown();
    closers.forEach(Runnable::run);
  }
}
