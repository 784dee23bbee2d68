package org.writablerpc.core.spi;

import org.writablerpc.core.protocol.Protocol;
import org.writablerpc.core.protocol.RemoteMethod;
import org.writablerpc.core.wire.Dialect;
import org.writablerpc.core.wire.Handshake;
import org.writablerpc.core.wire.NativeDialect;
import org.writablerpc.io.Configuration;

/** This library's own protocol. */
enum NativeWire implements Wire, Wire.Caller {
  INSTANCE;

  /** It also answers the strangers, so a server asks it last. */
  @Override
  public boolean recognizes(int firstBytes) {
    return true;
  }

  @Override
  public boolean authenticates() {
    return false;
  }

  @Override
  public Dialect.Server accept(Handshake handshake) {
    return new NativeDialect(handshake);
  }

  @Override
  public ServerSpelling serve(Protocol protocol, RemoteMethod method) {
    return new NativeSpelling(protocol, method);
  }

  @Override
  public Caller newCaller(Configuration conf) {
    return this;
  }

  @Override
  public Dialect.Client connect(Handshake handshake) {
    return new NativeDialect(handshake);
  }

  @Override
  public ClientSpelling call(Protocol protocol, RemoteMethod method) {
    return new NativeSpelling(protocol, method);
  }
}
