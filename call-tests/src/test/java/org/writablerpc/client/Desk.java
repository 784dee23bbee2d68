package org.writablerpc.client;

import java.util.concurrent.CompletableFuture;
import org.writablerpc.core.ProtocolInfo;

/** A protocol for tests of how calls end. {@link Clerk} serves it. */
@ProtocolInfo(protocolName = "desk")
interface Desk {
  String echo(String text);

  /** Blocks its thread until the test answers the key. */
  String hold(String key);

  /** As {@link #hold}, while it keeps the bytes. */
  String holdWith(String key, byte[] load);

  /** As {@link #hold}, with no thread blocked. */
  CompletableFuture<String> promise(String key);

  int weigh(byte[] load);

  byte[] fetch(int bytes);

  /** The same protocol as a caller of futures sees it. */
  @ProtocolInfo(protocolName = "desk")
  interface Async {
    CompletableFuture<String> echo(String text);

    CompletableFuture<String> hold(String key);

    CompletableFuture<String> holdWith(String key, byte[] load);

    CompletableFuture<String> promise(String key);

    CompletableFuture<Integer> weigh(byte[] load);

    CompletableFuture<byte[]> fetch(int bytes);
  }
}
