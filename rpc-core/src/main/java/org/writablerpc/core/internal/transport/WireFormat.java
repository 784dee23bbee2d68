package org.writablerpc.core.internal.transport;

import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.io.Configuration;

/**
 * How one wire encodes the opening and the frames of a connection, and the calls and replies of a
 * method. Thread-safe.
 */
public interface WireFormat {
  /** Whether a connection that begins with these four bytes is for this wire. */
  boolean recognizes(int firstBytes);

  /** Whether its handshake proves who calls. A server then lets no stranger in, on any wire. */
  boolean authenticates();

  /** Returns the server's side of a new connection. */
  ConnectionCodec.Server accept(Handshake handshake);

  /** Returns how a server reads and answers a method, or null if the wire cannot carry it. */
  @Nullable
  ServerMethodCodec serve(Protocol protocol, RemoteMethod method);

  /** Returns what a new client with that configuration needs. */
  Caller newCaller(Configuration conf);

  /** One client's use of a wire. Thread-safe. */
  interface Caller {
    /** Returns the client's side of a new connection. */
    ConnectionCodec.Client connect(Handshake handshake);

    /** Returns how the client calls a method. It is asked for each method when a proxy is made. */
    ClientMethodCodec call(Protocol protocol, RemoteMethod method);
  }
}
