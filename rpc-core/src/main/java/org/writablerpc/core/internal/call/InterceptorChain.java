package org.writablerpc.core.internal.call;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.CallListener;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.Invocation;

/** The interceptors around one method, on one side. Immutable. */
public record InterceptorChain(
    List<Interceptor> interceptors, String protocolName, Method method, boolean serverSide) {

  /** What the innermost interceptor proceeds to. */
  @FunctionalInterface
  public interface End {
    CompletionStage<?> call(Map<String, String> headers) throws Throwable;
  }

  public boolean isEmpty() {
    return interceptors.isEmpty();
  }

  /** Runs a call through the chain. A failure is in the future, never thrown. */
  public CompletableFuture<@Nullable Object> run(
      @Nullable Object[] arguments, Map<String, String> headers, CallObservers observers, End end) {
    return new Step(this, 0, arguments, headers, new WatchedEnd(end, observers)).proceed();
  }

  /** The exception that failed a stage, without the wrapper that dependent stages add. */
  public static Throwable unwrap(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }

  /** What all steps of one call share. */
  private static final class WatchedEnd {
    private final End end;
    private final CallObservers observers;
    private volatile boolean reached;

    WatchedEnd(End end, CallObservers observers) {
      this.observers = observers;
      this.end = end;
    }

    CompletionStage<?> call(Map<String, String> headers) throws Throwable {
      reached = true;
      return end.call(headers);
    }
  }

  private static final class Step implements Invocation {
    private final InterceptorChain chain;
    private final int index;
    private final @Nullable Object[] arguments;
    private final Map<String, String> headers;
    private final WatchedEnd end;

    Step(
        InterceptorChain chain,
        int index,
        @Nullable Object[] arguments,
        Map<String, String> headers,
        WatchedEnd end) {
      this.chain = chain;
      this.index = index;
      this.arguments = arguments;
      this.headers = headers;
      this.end = end;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback cannot fail.
    public CompletableFuture<@Nullable Object> proceed() {
      CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();
      try {
        CompletionStage<?> stage = index == chain.interceptors.size()
            ? end.call(headers)
            : chain
                .interceptors
                .get(index)
                .intercept(new Step(chain, index + 1, arguments, headers, end));
        Objects.requireNonNull(stage, "An interceptor returned null, not a future")
            .whenComplete((result, failure) -> {
              if (failure == null) {
                outcome.complete(result);
              } else {
                outcome.completeExceptionally(unwrap(failure));
              }
            });
      } catch (Throwable t) {
        outcome.completeExceptionally(t);
      }
      return outcome;
    }

    @Override
    public void addListener(CallListener listener) {
      end.observers.add(Objects.requireNonNull(listener, "listener"));
    }

    @Override
    public boolean wasDispatched() {
      return end.reached;
    }

    @Override
    public String protocolName() {
      return chain.protocolName;
    }

    @Override
    public Method method() {
      return chain.method;
    }

    @Override
    public List<@Nullable Object> arguments() {
      return Collections.unmodifiableList(Arrays.asList(arguments));
    }

    @Override
    public boolean isServerSide() {
      return chain.serverSide;
    }

    @Override
    public @Nullable String header(String name) {
      return headers.get(name);
    }

    @Override
    public Invocation withHeader(String name, String value) {
      return new Step(chain, index, arguments, Headers.with(headers, name, value), end);
    }

    @Override
    public String toString() {
      return chain.protocolName + "." + chain.method.getName();
    }
  }
}
