package org.writablerpc.client;

import static org.writablerpc.testing.Eventually.eventually;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.writablerpc.core.RpcContext;

/** Serves {@link Desk}, and lets a test see each call arrive and decide when it is answered. */
final class Clerk implements Desk {
  private final Queue<String> log = new ConcurrentLinkedQueue<>();
  private final Map<String, RpcContext> contexts = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<String>> answers = new ConcurrentHashMap<>();
  private volatile boolean answersAll;

  @Override
  public String echo(String text) {
    log.add(text);
    return text;
  }

  @Override
  public String hold(String key) {
    return promise(key).join();
  }

  @Override
  public String holdWith(String key, byte[] load) {
    return hold(key);
  }

  @Override
  public CompletableFuture<String> promise(String key) {
    CompletableFuture<String> answer = answerTo(key);
    log.add(key);
    contexts.put(key, RpcContext.current());
    if (answersAll) {
      answer(key);
    }
    return answer;
  }

  @Override
  public int weigh(byte[] load) {
    log.add("weigh");
    return load.length;
  }

  @Override
  public byte[] fetch(int bytes) {
    log.add("fetch");
    return new byte[bytes];
  }

  /** Waits until the call with this key is being held. */
  RpcContext arrival(String key) {
    eventually(key + " arrives", () -> contexts.containsKey(key));
    return contexts.get(key);
  }

  /** Makes the call return its key. */
  void answer(String key) {
    answerTo(key).complete(key);
  }

  /** Answers every call, now and from now on. */
  void answerAll() {
    answersAll = true;
    answers.keySet().forEach(this::answer);
  }

  /** The key or text of each call so far, else its method, in the order in which they started. */
  List<String> log() {
    return List.copyOf(log);
  }

  private CompletableFuture<String> answerTo(String key) {
    return answers.computeIfAbsent(key, unused -> new CompletableFuture<>());
  }
}
