package org.writablerpc.core.internal.tls;

import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.security.Principal;
import java.security.cert.X509Certificate;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.internal.call.Failure;
import org.writablerpc.core.internal.loop.IoBuffers;

/** One set of certificates, ready to secure channels. A channel is accessed only on its event loop. */
public final class TlsContext {
  private final SslContext context;
  private final @Nullable X509Certificate own;
  private final long keyLimit = KeyLimit.bytes();

  TlsContext(SslContext context, @Nullable X509Certificate own) {
    this.context = context;
    this.own = own;
  }

  /**
   * Starts a client's handshake, which verifies that the server is the peer's host.
   *
   * @param executor runs the trust managers and the key exchange, which must not hold up the loop
   */
  public Future<Channel> connect(Channel channel, InetSocketAddress peer, Executor executor) {
    prepare(channel);
    SslHandler handler =
        context.newHandler(channel.alloc(), peer.getHostString(), peer.getPort(), executor);
    // Set here, and not on the context, so that it holds for the user's own context too.
    SSLEngine engine = handler.engine();
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    if (own != null) {
      channel.pipeline().addFirst(new TlsFailures.OwnDates(own));
    }
    channel.pipeline().addFirst(withCompanions(handler));
    return handler.handshakeFuture();
  }

  /** Adds a server's handlers just after the gate. */
  void accept(ChannelHandlerContext gate, Executor executor) {
    ChannelHandler[] handlers = withCompanions(context.newHandler(gate.alloc(), executor));
    for (int i = handlers.length - 1; i >= 0; i--) {
      gate.pipeline().addAfter(gate.name(), null, handlers[i]);
    }
  }

  /** Makes a channel read into buffers of its own, since the handler keeps parts of records. */
  static void prepare(Channel channel) {
    channel
        .config()
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(512, 2048, IoBuffers.BYTES));
    // Above the high mark the handler sends KeyUpdates, but no longer the data that must part them.
    // The outbox sets its own limit of one buffer.
    channel
        .config()
        .setWriteBufferWaterMark(new WriteBufferWaterMark(IoBuffers.BYTES, 4 * IoBuffers.BYTES));
  }

  /** The handler and those that follow it, in order. */
  private ChannelHandler[] withCompanions(SslHandler handler) {
    handler.setHandshakeTimeoutMillis(0); // The connection times the whole handshake.
    handler.setCloseNotifyFlushTimeoutMillis(0); // QuietClose times this.
    boolean jdk = context instanceof JdkSslContext wrapper
        && wrapper.context().getProvider().getName().equals("SunJSSE");
    return jdk
        ? new ChannelHandler[] {
          handler, new QuietClose(), new KeyUpdates(handler.engine(), keyLimit)
        }
        : new ChannelHandler[] {handler, new QuietClose()};
  }

  /** The subject of the certificate that the peer proved, if it did. */
  public static @Nullable Principal peerOf(Channel channel) {
    SslHandler handler = channel.pipeline().get(SslHandler.class);
    try {
      return handler == null ? null : handler.engine().getSession().getPeerPrincipal();
    } catch (SSLPeerUnverifiedException none) {
      return null;
    }
  }

  /** Says why a handshake failed, or returns null if TLS had no part in it. */
  public static @Nullable Failure explain(Throwable thrown) {
    return TlsFailures.explain(thrown);
  }
}
