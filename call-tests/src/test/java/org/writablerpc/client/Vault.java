package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.security.Principal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.writablerpc.core.RpcContext;
import org.writablerpc.core.RpcException;
import org.writablerpc.core.Status;
import org.writablerpc.io.Writable;
import org.writablerpc.server.RpcServer;
import org.writablerpc.testing.Failures;

/** The protocol of the security tests. Each method answers with its caller's name. */
public interface Vault {
  String read(Probe probe);

  String write(Probe probe);

  CompletableFuture<String> readLater(Probe probe);

  byte[] echo(byte[] bytes);

  static RpcServer.Builder server() {
    return RpcServer.builder().register(Vault.class, new Service());
  }

  static String caller(RpcClient client) {
    return client.proxy(Vault.class).read(new Probe());
  }

  /** Asserts that a call fails so, and that the server never decoded its argument. */
  static RpcException assertRefused(Status status, RpcClient client, String... mentions) {
    int before = Probe.decoded.get();
    RpcException failure = Failures.neverRan(status, () -> caller(client), mentions);
    assertEquals(before, Probe.decoded.get());
    return failure;
  }

  /** Counts how often it is decoded. */
  final class Probe implements Writable {
    static final AtomicInteger decoded = new AtomicInteger();

    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) throws IOException {
      decoded.incrementAndGet();
    }
  }

  /** The implementation. */
  final class Service implements Vault {
    @Override
    public String read(Probe probe) {
      return RpcContext.current().principal().map(Principal::getName).orElse("nobody");
    }

    @Override
    public String write(Probe probe) {
      return read(probe);
    }

    @Override
    public CompletableFuture<String> readLater(Probe probe) {
      return CompletableFuture.completedFuture(read(probe));
    }

    @Override
    public byte[] echo(byte[] bytes) {
      return bytes;
    }
  }
}
