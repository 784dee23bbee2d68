package org.writablerpc.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.writablerpc.testing.Eventually.eventually;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.writablerpc.core.Interceptor;
import org.writablerpc.server.RpcServer;

/** A result stream's terminal operation ends its call, though nobody closes the stream. */
class TerminalOperationsTest {
  @RegisterExtension
  final Rig rig = new Rig();

  interface Numbers {
    Stream<Long> all();
  }

  private final Semaphore closed = new Semaphore(0);

  /** Keeps the streams from being collected, which would end their calls too. */
  private final List<Stream<Long>> kept = new ArrayList<>();

  private RpcClient client;

  private Stream<Long> all(Interceptor... interceptors) {
    RpcServer server = rig.start(RpcServer.builder()
        .register(Numbers.class, () -> Stream.iterate(0L, n -> n + 1).onClose(closed::release)));
    RpcClient.Builder builder = RpcClient.builder().address(server.address());
    Stream.of(interceptors).forEach(builder::intercept);
    client = rig.build(builder);
    kept.add(client.proxy(Numbers.class).all());
    return kept.get(kept.size() - 1);
  }

  private void assertEnds() throws InterruptedException {
    assertTrue(closed.tryAcquire(10, TimeUnit.SECONDS), "The server's stream is still open");
    eventually("the call ends", () -> client.statistics().openCalls() == 0);
  }

  @Test
  void shortCircuitsEndTheCallThroughDerivedAndPrimitiveStreams() throws InterruptedException {
    List<Function<Stream<Long>, Object>> operations = List.of(
        all -> all.skip(3).findFirst().orElseThrow(),
        all -> all.anyMatch(n -> n == 5) ? 3L : 0L,
        all -> all.takeWhile(n -> n < 3).count(),
        all -> (long) all.map(String::valueOf).limit(3).toList().size(),
        all -> all.mapToLong(n -> n).limit(3).sum(),
        all -> (long) all.mapToInt(Long::intValue)
            .sequential()
            .asDoubleStream()
            .limit(4)
            .max()
            .orElseThrow(),
        all -> all.mapToInt(Long::intValue)
                .boxed()
                .parallel()
                .unordered()
                .findAny()
                .isPresent()
            ? 3L
            : 0L);
    for (Function<Stream<Long>, Object> operation : operations) {
      assertEquals(3L, operation.apply(all()));
      assertEnds();
    }
  }

  @Test
  void soDoesAnActionThatThrows() throws InterruptedException {
    Stream<Long> all = all();

    assertThrows(ArithmeticException.class, () -> all.forEach(n -> assertEquals(0, 1 / n)));

    assertEnds();
  }

  @Test
  void andAStreamThatAnInterceptorHasWrapped() throws InterruptedException {
    Stream<Long> all = all(call -> call.proceed().thenApply(result -> {
      Stream<?> inner = (Stream<?>) result;
      return StreamSupport.stream(inner.spliterator(), false).onClose(inner::close);
    }));

    assertEquals(Optional.of(0L), all.findFirst());

    assertEnds();
  }

  @Test
  void anIteratorReadsOnUntilTheStreamIsClosed() throws InterruptedException {
    try (Stream<Long> all = all()) {
      Iterator<Long> numbers = all.iterator();
      for (long expected = 0; expected < 20_000; expected++) {
        assertEquals(expected, numbers.next());
      }
    }
    assertEnds();
  }

  @Test
  void theCallersOwnCloseHandlersWaitForItsClose() {
    AtomicInteger runs = new AtomicInteger();
    try (Stream<Long> all = all().onClose(runs::incrementAndGet)) {
      assertEquals(Optional.of(0L), all.findFirst());
      assertEquals(0, runs.get());
    }
    assertEquals(1, runs.get());
  }
}
