package org.writablerpc.hadoop;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.transport.ClientMethodCodec;
import org.writablerpc.core.internal.transport.ConnectionCodec;
import org.writablerpc.core.internal.transport.Handshake;
import org.writablerpc.core.internal.transport.WireFormat;

/** What one client says of itself to every server. */
final class ClientIdentity implements WireFormat.Caller {
  private static final int ID_BYTES = 16;

  final String user;

  /** Whether, having a token, it may call a server that asks for none. */
  final boolean mayFallBack;

  /** Servers build their retry caches on it, so no two clients may share one. */
  final byte[] id = new byte[ID_BYTES];

  /**
   * That of the first proxy. Hadoop expects a connection for each protocol, and uses the name for
   * its service ACLs and for the calls of VersionedProtocol.
   */
  private @Nullable String protocol;

  ClientIdentity(String user, boolean mayFallBack) {
    this.mayFallBack = mayFallBack;
    this.user = user;
    UUID random = UUID.randomUUID();
    ByteBuffer.wrap(id)
        .putLong(random.getMostSignificantBits())
        .putLong(random.getLeastSignificantBits());
  }

  synchronized @Nullable String protocol() {
    return protocol;
  }

  @Override
  public ConnectionCodec.Client connect(Handshake handshake) {
    return new ClientConnectionCodec(handshake, this);
  }

  @Override
  public synchronized ClientMethodCodec call(Protocol called, RemoteMethod method) {
    protocol = protocol == null ? called.name() : protocol;
    return new InvocationWriter(
        id, Targets.toCall(called, method.method(), called.name().equals(protocol)), method);
  }
}
