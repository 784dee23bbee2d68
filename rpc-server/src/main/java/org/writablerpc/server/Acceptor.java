package org.writablerpc.server;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.writablerpc.core.loop.Loop;
import org.writablerpc.core.loop.Transport;
import org.writablerpc.core.wire.Addresses;

/** The listening socket. After {@link #listen} has returned, it is the loop owner's. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty's futures, whose outcome a listener gets.
final class Acceptor {
  private static final long PAUSE_AFTER_FAILURE_NANOS = 250_000_000;

  // The bits of a Unix file's mode that give its type, and the type of a socket.
  private static final int S_IFMT = 0xf000;
  private static final int S_IFSOCK = 0xc000;

  private final Loop loop;
  private final ServerLog log;
  private final Consumer<Channel> onAccepted;
  private volatile @Nullable Bound bound;

  private int pauses;

  private record Bound(Channel channel, SocketAddress address) {}

  Acceptor(Loop loop, ServerLog log, Consumer<Channel> onAccepted) {
    this.loop = loop;
    this.log = log;
    this.onAccepted = onAccepted;
  }

  /** Listens on the first of the addresses that is free. */
  void listen(List<SocketAddress> addresses) throws IOException {
    Throwable failure = null;
    for (SocketAddress address : addresses) {
      clearWay(address);
      CompletableFuture<@Nullable Void> result = new CompletableFuture<>();
      Channel channel = Transport.newServerChannel(address);
      loop.execute(() -> bind(channel, address, result));
      try {
        result.join();
        return;
      } catch (CompletionException e) {
        failure = Objects.requireNonNullElse(e.getCause(), e);
      }
    }
    String where = Addresses.describe(addresses.get(0));
    if (addresses.size() > 1) {
      where += " to " + Addresses.describe(addresses.get(addresses.size() - 1));
    }
    String reason = Objects.requireNonNull(failure).getMessage();
    IOException refusal = new BindException("Cannot listen on " + where + ": " + reason);
    refusal.initCause(failure);
    throw refusal;
  }

  SocketAddress address() {
    return Objects.requireNonNull(bound).address;
  }

  /** Takes no more connections until each pause has its {@link #resume}. */
  void pause() {
    pauses++;
    Objects.requireNonNull(bound).channel.config().setAutoRead(false);
  }

  void resume() {
    if (--pauses == 0) {
      Objects.requireNonNull(bound).channel.config().setAutoRead(true);
    }
  }

  /** Closes the socket, and runs a task once the port no longer takes connections. */
  void close(Runnable then) {
    Objects.requireNonNull(bound).channel.close().addListener(closed -> {
      // NIO keeps the descriptor until the selector's next poll, and timers run after that.
      loop.schedule(then, 1_000_000);
    });
  }

  private static void clearWay(SocketAddress address) throws IOException {
    if (address instanceof UnixDomainSocketAddress unix
        && Files.exists(unix.getPath(), LinkOption.NOFOLLOW_LINKS)) {
      removeStaleSocket(unix);
    }
  }

  /** Epoll's bind would delete any file in its way, and NIO's not even a dead server's socket. */
  private static void removeStaleSocket(UnixDomainSocketAddress address) throws IOException {
    String problem = "a file that is no socket is there";
    if (isSocket(address.getPath())) {
      try {
        SocketChannel.open(address).close();
        problem = "another server listens there";
      } catch (ConnectException nobodyListens) {
        Files.delete(address.getPath());
        return;
      }
    }
    throw new BindException("Cannot listen on " + Addresses.describe(address) + ": " + problem);
  }

  private static boolean isSocket(Path path) throws IOException {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      // Windows has no pipes or devices among its files.
      return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
          .isOther();
    }
    int mode = (Integer) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
    return (mode & S_IFMT) == S_IFSOCK;
  }

  private void bind(
      Channel channel, SocketAddress address, CompletableFuture<@Nullable Void> result) {
    channel.pipeline().addLast(new Events());
    loop.register(channel);
    channel.bind(Transport.toChannelAddress(address)).addListener(done -> {
      if (done.isSuccess()) {
        boolean inet = address instanceof InetSocketAddress;
        bound = new Bound(channel, inet ? channel.localAddress() : address);
        result.complete(null);
      } else {
        channel.close();
        result.completeExceptionally(done.cause());
      }
    });
  }

  private final class Events extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
      try {
        onAccepted.accept((Channel) accepted);
      } catch (RuntimeException | Error e) {
        ((Channel) accepted).unsafe().closeForcibly();
        throw e;
      }
    }

    /** Usually the descriptors have run out. Trying again at once would spin. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      // On a full heap the timer that ends the pause could be lost.
      if (!(cause instanceof OutOfMemoryError)) {
        loop.schedule(Acceptor.this::resume, PAUSE_AFTER_FAILURE_NANOS);
        pause();
      }
      log.cannotAccept(cause);
    }
  }
}
