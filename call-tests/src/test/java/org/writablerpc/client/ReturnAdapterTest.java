package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Failures.neverRan;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.core.ReturnAdapter;
import org.writablerpc.core.ReturnAdapter.Form;
import org.writablerpc.core.Status;
import org.writablerpc.server.RpcServer;

/** A factory on the class path lets methods declare another library's types. */
public class ReturnAdapterTest {
  @RegisterExtension
  final Rig rig = new Rig();

  private final AtomicInteger calls = new AtomicInteger();

  /** A future that starts anew each time that it is asked. */
  public record Lazy<T>(Callable<CompletableFuture<T>> start) {}

  /** A stream under another name. */
  public record Feed<T>(Stream<T> items) {}

  @ProtocolInfo(protocolName = "adapted")
  interface Adapted {
    Lazy<List<Integer>> count();

    Feed<String> shout(Feed<String> words);
  }

  @ProtocolInfo(protocolName = "adapted")
  interface Plain {
    List<Integer> count();

    Stream<String> shout(Stream<String> words);
  }

  interface Unsendable {
    Lazy<Thread> thread();
  }

  /** Listed in {@code META-INF/services}. */
  public static final class Adapters implements ReturnAdapter.Factory {
    @Override
    public ReturnAdapter<?> create(Type type) {
      if (!(type instanceof ParameterizedType generic)) {
        return null;
      }
      Type value = generic.getActualTypeArguments()[0];
      return generic.getRawType() == Lazy.class
          ? new OfLazy(Form.FUTURE, value)
          : generic.getRawType() == Feed.class ? new OfFeed(Form.STREAM, value) : null;
    }
  }

  private record OfLazy(Form form, Type valueType) implements ReturnAdapter<Lazy<?>> {
    @Override
    public Lazy<?> wrap(Call call) {
      return new Lazy<>(() -> {
        try {
          return ((CompletableFuture<?>) call.start()).thenApply(value -> value);
        } catch (Throwable t) {
          return CompletableFuture.failedFuture(t);
        }
      });
    }

    @Override
    public CompletableFuture<?> unwrap(Lazy<?> declared) {
      try {
        return declared.start().call();
      } catch (Exception e) {
        return CompletableFuture.failedFuture(e);
      }
    }
  }

  private record OfFeed(Form form, Type valueType) implements ReturnAdapter<Feed<?>> {
    @Override
    public Feed<?> wrap(Call call) throws Throwable {
      return new Feed<>((Stream<?>) call.start());
    }

    @Override
    public Object unwrap(Feed<?> declared) {
      return declared.items();
    }
  }

  private RpcClient connect() {
    return rig.client(rig.start(RpcServer.builder().register(Adapted.class, new Adapted() {
      @Override
      public Lazy<List<Integer>> count() {
        return new Lazy<>(
            () -> CompletableFuture.completedFuture(List.of(calls.incrementAndGet())));
      }

      @Override
      public Feed<String> shout(Feed<String> words) {
        return new Feed<>(words.items().map(word -> word + "!"));
      }
    })));
  }

  @Test
  void adapterDecidesWhenAndHowOftenTheCallIsMade() throws Exception {
    Lazy<List<Integer>> count = connect().proxy(Adapted.class).count();
    assertEquals(0, calls.get());

    assertEquals(List.of(1), count.start().call().get());
    assertEquals(List.of(2), count.start().call().get());
  }

  @Test
  void adapterServesAResultAndAParameterOnBothSides() {
    Feed<String> shouted = connect().proxy(Adapted.class).shout(new Feed<>(Stream.of("a", "b")));

    assertEquals(List.of("a!", "b!"), shouted.items().toList());
  }

  @Test
  void theTwoSidesMayDeclareDifferentTypes() {
    Plain plain = connect().proxy(Plain.class);

    assertEquals(List.of(1), plain.count());
    assertEquals(List.of("a!"), plain.shout(Stream.of("a")).toList());
  }

  @Test
  void failureComesInTheAdaptersForm() throws Exception {
    Adapted stopped = connect().proxy(Adapted.class);
    RPC.stopProxy(stopped);

    neverRan(Status.CANCELLED, stopped.count().start().call());
    neverRan(Status.CANCELLED, () -> stopped.shout(new Feed<>(Stream.of())));
  }

  @Test
  void valueTypeIsCheckedEarly() {
    RpcClient client = connect();

    Exception refusal =
        assertThrows(IllegalArgumentException.class, () -> client.proxy(Unsendable.class));

    assertTrue(refusal.getMessage().contains("java.lang.Thread"), refusal.getMessage());
  }
}
