package org.writablerpc.core.internal.nativewire;

import java.util.Objects;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.transport.ClientMethodCodec;
import org.writablerpc.core.internal.transport.ConnectionCodec;
import org.writablerpc.core.internal.transport.ExtraWire;
import org.writablerpc.core.internal.transport.Handshake;
import org.writablerpc.core.internal.transport.ServerMethodCodec;
import org.writablerpc.core.internal.transport.WireFormat;
import org.writablerpc.core.spi.Wire;
import org.writablerpc.io.Configuration;

/** This library's own wire. */
public enum NativeWire implements WireFormat, WireFormat.Caller {
  INSTANCE;

  /** Returns the format behind a handle that a builder was given. */
  public static WireFormat orExtra(Wire wire) {
    return Objects.requireNonNull(wire, "wire") == Wire.standard()
        ? INSTANCE
        : ExtraWire.formatOf(wire);
  }

  /** It also answers peers of no known wire, so a server asks it last. */
  @Override
  public boolean recognizes(int firstBytes) {
    return true;
  }

  @Override
  public boolean authenticates() {
    return false;
  }

  @Override
  public ConnectionCodec.Server accept(Handshake handshake) {
    return new NativeConnectionCodec(handshake);
  }

  @Override
  public ServerMethodCodec serve(Protocol protocol, RemoteMethod method) {
    return new NativeMethodCodec(protocol, method);
  }

  @Override
  public Caller newCaller(Configuration conf) {
    return this;
  }

  @Override
  public ConnectionCodec.Client connect(Handshake handshake) {
    return new NativeConnectionCodec(handshake);
  }

  @Override
  public ClientMethodCodec call(Protocol protocol, RemoteMethod method) {
    return new NativeMethodCodec(protocol, method);
  }
}
