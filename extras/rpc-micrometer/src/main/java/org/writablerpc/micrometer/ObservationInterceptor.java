package org.writablerpc.micrometer;

import static java.util.Objects.requireNonNull;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.CallListener;
import org.writablerpc.core.Interceptor;
import org.writablerpc.core.Invocation;
import org.writablerpc.core.Status;

/**
 * Observes each call as {@code wrpc.server.calls} or {@code wrpc.client.calls}, with the tags {@code
 * protocol}, {@code method} and {@code status}. The registry's handlers make timers and spans of that.
 * One instance serves any number of servers and clients.
 *
 * <p>A call that returns a stream is observed until the stream ends. The trace's context travels in
 * the call's headers. Add this interceptor first, so that it covers the others.
 */
public final class ObservationInterceptor implements Interceptor {
  private final ObservationRegistry registry;

  /** Reports to that registry. */
  public ObservationInterceptor(ObservationRegistry registry) {
    this.registry = requireNonNull(registry, "registry");
  }

  @Override
  public CompletionStage<?> intercept(Invocation call) {
    if (registry.isNoop()) {
      return call.proceed();
    }
    return call.isServerSide() ? serve(call) : send(call);
  }

  private CompletionStage<?> serve(Invocation call) {
    ReceiverContext<Invocation> context = new ReceiverContext<>(Invocation::header, Kind.SERVER);
    context.setCarrier(call);
    Observation observation = start("wrpc.server.calls", context, call);
    try (Observation.Scope scope = observation.openScope()) {
      return completeWithin(observation, call.proceed(), call);
    }
  }

  private CompletionStage<?> send(Invocation call) {
    Map<String, String> headers = new LinkedHashMap<>();
    SenderContext<Map<String, String>> context =
        new SenderContext<>((carrier, name, value) -> headers.put(name, value), Kind.CLIENT);
    context.setCarrier(headers);
    Observation caller =
        Objects.requireNonNullElse(registry.getCurrentObservation(), Observation.NOOP);
    Observation observation = start("wrpc.client.calls", context, call);

    CompletableFuture<@Nullable Object> outcome;
    try (Observation.Scope scope = observation.openScope()) {
      Invocation traced = call;
      for (Map.Entry<String, String> header : headers.entrySet()) {
        traced = traced.withHeader(header.getKey(), header.getValue());
      }
      outcome = traced.proceed();
    } catch (RuntimeException headersTooLarge) {
      outcome = CompletableFuture.failedFuture(headersTooLarge);
    }
    return completeWithin(caller, outcome, call);
  }

  private Observation start(String name, Observation.Context context, Invocation call) {
    // Every tag comes from this side's own interfaces and enums, and none from the peer.
    Observation observation = Observation.createNotStarted(name, () -> context, registry)
        .contextualName(call.protocolName() + "/" + call.method().getName())
        .lowCardinalityKeyValue("protocol", call.protocolName())
        .lowCardinalityKeyValue("method", call.method().getName())
        .start();
    call.addListener(end -> stop(observation, end));
    return observation;
  }

  private static void stop(Observation observation, CallListener.Event end) {
    Status status = end.status();
    Throwable failure = end.exception();
    observation.lowCardinalityKeyValue("status", status == null ? "OK" : status.name());
    if (failure != null && status != Status.CANCELLED) {
      observation.error(failure);
    }
    observation.stop();
  }

  /**
   * Completes the result in the user's scope, since that runs what the user has chained to it.
   *
   * @param ambient the call's observation for a handler, and its own for a caller
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback's failure goes to the result.
  private static CompletionStage<?> completeWithin(
      Observation ambient, CompletableFuture<@Nullable Object> outcome, Invocation call) {
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    outcome
        .handle((value, failure) -> {
          Object scoped = scoped(value, call.method().getReturnType(), ambient);
          try (Observation.Scope scope = ambient.openScope()) {
            return failure == null
                ? result.complete(scoped)
                : result.completeExceptionally(failure);
          }
        })
        .exceptionally(result::completeExceptionally);
    return result;
  }

  private static @Nullable Object scoped(
      @Nullable Object value, Class<?> declared, Observation ambient) {
    if (value instanceof Stream<?> stream && declared == Stream.class) {
      return ScopedStream.of(stream, ambient);
    } else if (value instanceof Flow.Publisher<?> publisher && declared == Flow.Publisher.class) {
      return new ScopedPublisher<>(publisher, ambient);
    }
    return value;
  }
}
