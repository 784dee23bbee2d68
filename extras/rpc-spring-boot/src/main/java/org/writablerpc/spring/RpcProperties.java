package org.writablerpc.spring;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * All the properties. An unknown one stops the application, since a misspelt one might be TLS.
 *
 * @param clients Further clients, by the name that the RpcProxy annotation gives.
 * @param allowedPackages Packages whose classes calls may bring, beside those that the signatures reach.
 */
@ConfigurationProperties(prefix = "wrpc", ignoreUnknownFields = false)
record RpcProperties(
    @NestedConfigurationProperty @DefaultValue ServerProperties server,
    @NestedConfigurationProperty @DefaultValue ClientProperties client,
    @DefaultValue Map<String, ClientProperties> clients,
    @DefaultValue List<String> allowedPackages) {

  /** An environment variable can spell neither a dash nor a capital in a client's name. */
  @Nullable
  ClientProperties client(String name) {
    return clients.containsKey(name)
        ? clients.get(name)
        : clients.entrySet().stream()
            .filter(entry -> Variable.uniform(entry.getKey()).equals(Variable.uniform(name)))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
  }
}
