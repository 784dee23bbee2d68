package org.writablerpc.client;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.writablerpc.server.RpcServer;

/** A protocol that moves many bytes one way, and next to none the other. */
interface Freight {
  int ITEM_BYTES = 64 * 1024;

  void ping();

  CompletableFuture<byte[]> get(int bytes);

  CompletableFuture<Integer> put(byte[] bytes);

  Stream<byte[]> items(int count);

  static RpcServer.Builder server() {
    return RpcServer.builder().register(Freight.class, new Service());
  }

  class Service implements Freight {
    @Override
    public void ping() {}

    @Override
    public CompletableFuture<byte[]> get(int bytes) {
      return CompletableFuture.completedFuture(new byte[bytes]);
    }

    @Override
    public CompletableFuture<Integer> put(byte[] bytes) {
      return CompletableFuture.completedFuture(bytes.length);
    }

    @Override
    public Stream<byte[]> items(int count) {
      return Stream.generate(() -> new byte[ITEM_BYTES]).limit(count);
    }
  }
}
