package org.writablerpc.core.internal.tls;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import org.writablerpc.core.internal.transport.FramedConnection;

/**
 * Gets the JDK's engine past its key limit with a peer on BoringSSL. It follows the TLS handler,
 * from which it gets one record at a time. Accessed only on the event loop.
 *
 * <p>Once the JDK has read its limit under one key, it sends a KeyUpdate for every further record
 * until the peer's new key arrives. BoringSSL ends the connection at the 33rd KeyUpdate in a row
 * with no data between them. So the new key is asked for once, well before the limit. If the limit
 * is so low that the records in flight still pass it, data is put between the KeyUpdates.
 */
final class KeyUpdates extends ChannelInboundHandlerAdapter {
  /** Half of the 32 KeyUpdates in a row that BoringSSL tolerates. */
  private static final int MOST_IN_A_ROW = 16;

  /** The JDK counts a record's padding and tag too. */
  private static final int RECORD_OVERHEAD = 64;

  private final SSLEngine engine;
  private final long bytesPerKey;
  private long bytesRead;
  private int updatesSinceData;

  KeyUpdates(SSLEngine engine, long keyLimit) {
    this.engine = engine;
    bytesPerKey = keyLimit / 4;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    bytesRead += ((ByteBuf) message).readableBytes() + RECORD_OVERHEAD;
    // This record has made the engine queue a KeyUpdate, which the TLS handler is about to write.
    boolean queued = engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP;
    context.fireChannelRead(message);
    if ((queued || bytesRead >= bytesPerKey) && canUpdate()) {
      bytesRead = 0;
      if (!queued) {
        requestUpdate(context);
      }
      if (++updatesSinceData == MOST_IN_A_ROW) {
        updatesSinceData = 0;
        context.fireUserEventTriggered(FramedConnection.SEND_ANYTHING);
      }
    }
  }

  /** In TLS 1.2 a new handshake would be a renegotiation, and its keys have no limit. */
  private boolean canUpdate() {
    return !engine.isOutboundDone()
        && !engine.isInboundDone()
        && engine.getSession().getProtocol().equals(TlsPolicy.TLS_13);
  }

  private void requestUpdate(ChannelHandlerContext context) {
    try {
      engine.beginHandshake();
      context.flush();
    } catch (SSLException e) {
      context.fireExceptionCaught(e);
    }
  }
}
