package org.writablerpc.hadoop;

import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.method.Protocol;
import org.writablerpc.core.internal.method.RemoteMethod;
import org.writablerpc.core.internal.transport.ConnectionCodec;
import org.writablerpc.core.internal.transport.Handshake;
import org.writablerpc.core.internal.transport.ServerMethodCodec;
import org.writablerpc.core.internal.transport.WireFormat;
import org.writablerpc.io.Configuration;

/** The format behind {@link HadoopIpc}. */
record HadoopWire(String user, @Nullable JobTokens tokens) implements WireFormat {
  @Override
  public boolean recognizes(int firstBytes) {
    return firstBytes == HadoopFraming.MAGIC;
  }

  @Override
  public boolean authenticates() {
    return tokens != null;
  }

  @Override
  public ConnectionCodec.Server accept(Handshake handshake) {
    return new ServerConnectionCodec(handshake, tokens);
  }

  @Override
  public @Nullable ServerMethodCodec serve(Protocol protocol, RemoteMethod method) {
    return method.isStreaming() ? null : new InvocationReader(protocol, method);
  }

  @Override
  public Caller newCaller(Configuration conf) {
    boolean mayFallBack =
        !(conf instanceof HadoopConfiguration given) || given.security().mayFallBack();
    return new ClientIdentity(user, mayFallBack);
  }
}
