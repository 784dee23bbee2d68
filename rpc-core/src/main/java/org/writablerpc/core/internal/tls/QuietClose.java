package org.writablerpc.core.internal.tls;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.SslHandler;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Closes a socket that has no room for TLS's closing alert. Netty's own timeout for this logs a
 * warning each time, although a peer that is behind with its reading is nothing unusual.
 */
final class QuietClose extends ChannelOutboundHandlerAdapter {
  /** A peer that is reading takes the alert at once, and one that is not is not worth waiting for. */
  private static final long CLOSE_NOTIFY_MILLIS = 100;

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The caller has the promise.
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    ChannelHandlerContext tls = context.pipeline().context(SslHandler.class);
    context.close(promise);
    if (tls != null && context.channel().isOpen()) {
      // A close that starts from the handler's own context goes past it.
      Future<?> timer = context
          .executor()
          .schedule(() -> tls.close(), CLOSE_NOTIFY_MILLIS, TimeUnit.MILLISECONDS);
      context.channel().closeFuture().addListener(closed -> timer.cancel(false));
    }
  }
}
