package org.writablerpc.spring;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.writablerpc.client.RpcClient;
import org.writablerpc.micrometer.RpcGauges;

/** The application's clients, each made when its first proxy is injected. Thread-safe. */
final class RpcClients implements DisposableBean {
  private final Shared shared;
  private final ObjectProvider<RpcClientCustomizer> customizers;
  private final ObjectProvider<MeterRegistry> meters;
  private final Map<String, RpcClient> byName = new ConcurrentHashMap<>();

  RpcClients(
      Shared shared,
      ObjectProvider<RpcClientCustomizer> customizers,
      ObjectProvider<MeterRegistry> meters) {
    this.shared = shared;
    this.customizers = customizers;
    this.meters = meters;
  }

  /** Holds no lock, since making a client makes other beans, which may want one too. */
  RpcClient client(String name) {
    RpcClient known = byName.get(name);
    if (known != null) {
      return known;
    }
    RpcClient made = build(name);
    known = byName.putIfAbsent(name, made);
    if (known != null) {
      made.close();
      return known;
    }
    meters.ifUnique(RpcGauges.of(made, name.isEmpty() ? "default" : name)::bindTo);
    return made;
  }

  private RpcClient build(String name) {
    RpcClient.Builder builder = RpcClient.builder().configuration(shared.configuration());
    shared.interceptors().forEach(builder::intercept);
    ClientProperties properties =
        name.isEmpty() ? shared.properties().client() : shared.properties().client(name);
    try {
      if (properties != null) {
        properties.applyTo(builder);
      }
      customizers.orderedStream().forEach(customizer -> customizer.customize(name, builder));
      return builder.build();
    } catch (IllegalArgumentException | IllegalStateException e) {
      String prefix = name.isEmpty() ? "wrpc.client" : "wrpc.clients." + name;
      throw new IllegalStateException(
          "%s; see %s.addresses and the properties beside it".formatted(e.getMessage(), prefix), e);
    }
  }

  @Override
  public void destroy() {
    byName.values().forEach(RpcClient::close);
  }
}
