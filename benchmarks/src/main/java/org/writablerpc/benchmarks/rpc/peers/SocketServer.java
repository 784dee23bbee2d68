package org.writablerpc.benchmarks.rpc.peers;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.writablerpc.benchmarks.rpc.load.Workload;

/** The yardsticks' server, which has a thread for each connection. */
final class SocketServer {
  private SocketServer() {}

  /** Answers one connection, until an {@link EOFException} ends it. */
  interface Service {
    void answer(SocketChannel channel) throws IOException;
  }

  private interface IoTask {
    void run() throws IOException;
  }

  static Peer.Server start(Workload workload, Service service) throws IOException {
    ServerSocketChannel listener =
        ServerSocketChannel.open().bind(Peer.address(0), workload.callers());
    spawn(() -> {
      while (true) {
        SocketChannel channel = listener.accept();
        spawn(() -> {
          try (channel) {
            service.answer(channel);
          }
        });
      }
    });
    return new Peer.Server(listener.socket().getLocalPort(), listener);
  }

  private static void spawn(IoTask task) {
    Runnable untilClosed = () -> {
      try {
        task.run();
      } catch (EOFException | ClosedChannelException e) {
        // The workload is over.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
    new Thread(untilClosed).start();
  }
}
