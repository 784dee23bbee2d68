package org.writablerpc.spring;

import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.PropertyMapper;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;
import org.writablerpc.client.RpcClient;
import org.writablerpc.client.ServerAddress;

/**
 * A client's properties. One that is not set leaves the builder's default.
 *
 * @param addresses Servers among which calls are balanced, each HOST:PORT or unix:PATH.
 * @param allowPlaintext Whether the token may go to other machines without TLS.
 * @param token Secret that proves this caller.
 * @param timeout How long a call may take: 30s by default.
 * @param maxAttempts How often a call may be sent: 3 by default.
 * @param maxReconnectDelay Longest pause between attempts to connect: 2s by default.
 * @param maxFrameSize Largest request or reply: 64MB by default.
 * @param maxHeldSize Memory held for calls: by default a quarter of the maximum heap.
 * @param maxDepth How deeply values may nest: 256 by default.
 * @param handshakeTimeout How long a new connection has to greet its peer: 10s by default.
 * @param deadPeerTimeout Time within which a silent peer with open calls is dropped: 20s by default.
 */
record ClientProperties(
    @DefaultValue List<String> addresses,
    boolean allowPlaintext,
    @NestedConfigurationProperty @DefaultValue TlsProperties tls,
    @Nullable String token,
    @Nullable Duration timeout,
    @Nullable Integer maxAttempts,
    @Nullable Duration maxReconnectDelay,
    @Nullable DataSize maxFrameSize,
    @Nullable DataSize maxHeldSize,
    @Nullable Integer maxDepth,
    @Nullable Duration handshakeTimeout,
    @Nullable Duration deadPeerTimeout) {

  void applyTo(RpcClient.Builder builder) {
    if (!addresses.isEmpty()) {
      builder.address(addresses.stream().map(ServerAddress::parse).toArray(SocketAddress[]::new));
    }
    if (allowPlaintext) {
      builder.allowPlaintext();
    }
    PropertyMapper given = PropertyMapper.get();
    given.from(tls.toTls()).to(builder::tls);
    given
        .from(token)
        .as(secret -> Secrets.resolved("token", secret))
        .to(secret -> builder.token(() -> secret));
    given.from(timeout).to(builder::timeout);
    given.from(maxAttempts).to(builder::maxAttempts);
    given.from(maxReconnectDelay).to(builder::maxReconnectDelay);
    given.from(maxFrameSize).to(size -> builder.maxFrameBytes(Math.toIntExact(size.toBytes())));
    given.from(maxHeldSize).to(size -> builder.maxHeldBytes(size.toBytes()));
    given.from(maxDepth).to(builder::maxDepth);
    given.from(handshakeTimeout).to(builder::handshakeTimeout);
    given.from(deadPeerTimeout).to(builder::deadPeerTimeout);
  }
}
