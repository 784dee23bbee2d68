package org.writablerpc.client;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;
import org.writablerpc.core.ProtocolInfo;
import org.writablerpc.server.RpcServer;

/** Runs the TCK, which is written for TestNG, on the publisher that each side hands to users. */
class ReactiveStreamsTckTest {
  private static final long TIMEOUT_MILLIS = 2000;
  private static final long NO_SIGNALS_MILLIS = 20;
  private static final long POLL_MILLIS = 5;

  /** A negative count asks for a failure. */
  interface Numbers {
    Flow.Publisher<Long> count(long count);

    CompletableFuture<Void> take(Flow.Publisher<Long> numbers);
  }

  @ProtocolInfo(protocolName = "org.writablerpc.client.ReactiveStreamsTckTest$Numbers")
  interface BlockingNumbers {
    Stream<Long> count(long count);

    CompletableFuture<Void> take(Stream<Long> numbers);
  }

  @RegisterExtension
  final Rig rig = new Rig();

  private static Stream<Long> numbers(long count) {
    return count >= 0
        ? LongStream.range(0, count).boxed()
        : Stream.generate(() -> {
          throw new IllegalStateException("as asked");
        });
  }

  @TestFactory
  Stream<DynamicTest> callersPublisher() {
    RpcServer server =
        rig.start(RpcServer.builder().register(BlockingNumbers.class, new BlockingNumbers() {
          @Override
          public Stream<Long> count(long count) {
            return numbers(count);
          }

          @Override
          public CompletableFuture<Void> take(Stream<Long> numbers) {
            throw new UnsupportedOperationException();
          }
        }));
    return rules(rig.client(server).proxy(Numbers.class)::count);
  }

  @TestFactory
  Stream<DynamicTest> handlersPublisher() {
    AtomicReference<CompletableFuture<Flow.Publisher<Long>>> next = new AtomicReference<>();
    RpcServer server = rig.start(RpcServer.builder().register(Numbers.class, new Numbers() {
      @Override
      public Flow.Publisher<Long> count(long count) {
        throw new UnsupportedOperationException();
      }

      @Override
      public CompletableFuture<Void> take(Flow.Publisher<Long> numbers) {
        next.get().complete(numbers);
        return new CompletableFuture<>();
      }
    }));
    BlockingNumbers caller = rig.client(server).proxy(BlockingNumbers.class);
    return rules(count -> {
      next.set(new CompletableFuture<>());
      CompletableFuture<Void> unused = caller.take(numbers(count));
      return next.get().join();
    });
  }

  private static Stream<DynamicTest> rules(LongFunction<Flow.Publisher<Long>> publishers) {
    return Arrays.stream(FlowPublisherVerification.class.getMethods())
        .filter(rule -> rule.getName().matches("(required|stochastic|optional)_.*"))
        // Rule 1.11 is optional, and for a publisher that takes several subscribers.
        .filter(rule -> !rule.getName().startsWith("optional_spec111"))
        .sorted(Comparator.comparing(Method::getName))
        .map(rule -> DynamicTest.dynamicTest(rule.getName(), () -> verify(rule, publishers)));
  }

  private static void verify(Method rule, LongFunction<Flow.Publisher<Long>> publishers)
      throws Throwable {
    TestEnvironment environment =
        new TestEnvironment(TIMEOUT_MILLIS, NO_SIGNALS_MILLIS, POLL_MILLIS);
    try {
      rule.invoke(new FlowPublisherVerification<Long>(environment) {
        @Override
        public Flow.Publisher<Long> createFlowPublisher(long elements) {
          return publishers.apply(elements);
        }

        @Override
        public Flow.Publisher<Long> createFailedFlowPublisher() {
          return publishers.apply(-1);
        }
      });
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
