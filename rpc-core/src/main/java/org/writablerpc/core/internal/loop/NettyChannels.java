package org.writablerpc.core.internal.loop;

import io.netty.channel.Channel;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;

/** Epoll where it loads, NIO elsewhere. Both let a loop change threads, which io_uring does not. */
public final class NettyChannels {
  private static final boolean EPOLL = Epoll.isAvailable();

  private NettyChannels() {}

  /** Whether epoll is in use. */
  public static boolean isEpoll() {
    return EPOLL;
  }

  static IoHandlerFactory ioHandlers() {
    return EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory();
  }

  /** Sets up the classes of a channel, which takes the first one in a JVM some 70 ms. */
  static void warmUp() {
    newChannel(new InetSocketAddress(0)).unsafe().closeForcibly();
  }

  /** Opens a channel that can connect to the address. */
  public static Channel newChannel(SocketAddress address) {
    if (address instanceof UnixDomainSocketAddress) {
      return EPOLL ? new EpollDomainSocketChannel() : new NioDomainSocketChannel();
    }
    return EPOLL ? new EpollSocketChannel() : new NioSocketChannel();
  }

  /** Opens a channel that can listen on the address. */
  public static ServerChannel newServerChannel(SocketAddress address) {
    if (address instanceof UnixDomainSocketAddress) {
      return EPOLL ? new EpollServerDomainSocketChannel() : new NioServerDomainSocketChannel();
    }
    return EPOLL ? new EpollServerSocketChannel() : new NioServerSocketChannel();
  }

  /** The address in the form that this transport's channels take. */
  public static SocketAddress toChannelAddress(SocketAddress address) {
    return EPOLL && address instanceof UnixDomainSocketAddress unix
        ? new DomainSocketAddress(unix.getPath().toString())
        : address;
  }
}
