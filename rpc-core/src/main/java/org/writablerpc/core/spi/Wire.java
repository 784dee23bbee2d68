package org.writablerpc.core.spi;

import org.jspecify.annotations.Nullable;
import org.writablerpc.core.protocol.Protocol;
import org.writablerpc.core.protocol.RemoteMethod;
import org.writablerpc.core.wire.Dialect;
import org.writablerpc.core.wire.Handshake;
import org.writablerpc.io.Configuration;

/**
 * A protocol in which calls travel. A server serves those that it is given beside the native one,
 * on its one port; a client speaks one. Thread-safe.
 *
 * <p>A wire only spells: the opening and the frames of a connection, and the calls and replies of a
 * method. Dispatch, limits, authorization, interceptors and TLS are the same on every wire.
 *
 * <p>Applications only pass a wire to a builder. Its methods use this library's internal types, so
 * an implementation belongs to one release.
 */
@SuppressWarnings("exports") // As the last paragraph says.
public interface Wire {
  /** This library's own protocol, which is the default. */
  static Wire standard() {
    return NativeWire.INSTANCE;
  }

  /** Whether a connection that begins with these four bytes is for this wire. */
  boolean recognizes(int firstBytes);

  /** Whether its handshake proves who calls. A server then lets no stranger in, on any wire. */
  boolean authenticates();

  /** The server's side of a new connection. */
  Dialect.Server accept(Handshake handshake);

  /** How a server reads and answers the calls of a method; null if the wire cannot carry them. */
  @Nullable
  ServerSpelling serve(Protocol protocol, RemoteMethod method);

  /** What a new client with that configuration needs. */
  Caller newCaller(Configuration conf);

  /** One client's use of a wire. Thread-safe. */
  interface Caller {
    /** The client's side of a new connection. */
    Dialect.Client connect(Handshake handshake);

    /** How the client calls a method. Asked for each when a proxy is made. */
    ClientSpelling call(Protocol protocol, RemoteMethod method);
  }
}
