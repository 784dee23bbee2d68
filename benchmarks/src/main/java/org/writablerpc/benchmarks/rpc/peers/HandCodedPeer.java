package org.writablerpc.benchmarks.rpc.peers;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.function.IntFunction;
import org.writablerpc.benchmarks.data.ItemArray;
import org.writablerpc.benchmarks.data.ItemWritable;
import org.writablerpc.benchmarks.data.Profile;
import org.writablerpc.benchmarks.rpc.load.Handler;
import org.writablerpc.benchmarks.rpc.load.Stub;
import org.writablerpc.benchmarks.rpc.load.Workload;
import org.writablerpc.io.internal.bytes.ByteSink;
import org.writablerpc.io.internal.bytes.ByteSource;

/**
 * A yardstick for large values: like {@link SocketPeer}, but each side gets values that it may keep,
 * as from a framework. It does nothing else that a framework must.
 *
 * <p>A message is a length and that many bytes. An empty request asks for the list, and any other
 * is echoed.
 */
public final class HandCodedPeer implements Peer {
  /** The fastest of the sizes from 63 KiB to 1 MiB. */
  private static final int BUFFER_BYTES = 127 * 1024;

  private static final int LIST_BYTES = 32 * 1024;
  private static final byte[] EMPTY = {};

  @Override
  public Server serve(Workload workload, Handler handler) throws IOException {
    return SocketServer.start(workload, channel -> answer(new Connection(channel)));
  }

  @Override
  public Stub connect(InetSocketAddress server) throws IOException {
    return new Client(new Connection(SocketChannel.open(server)));
  }

  @Override
  public boolean sharesClients() {
    return false;
  }

  private static void answer(Connection connection) throws IOException {
    ItemArray items = new ItemArray(ItemWritable.arrayOf(Stub.ITEMS));
    ByteSink list = new ByteSink(LIST_BYTES);
    while (true) {
      byte[] request = connection.receive(byte[]::new);
      if (request.length > 0) {
        connection.send(request, request.length);
      } else {
        list.reset();
        items.write(list);
        connection.send(list.array(), list.size());
      }
    }
  }

  /** Used by one thread, with one message under way at a time. */
  private static final class Connection {
    private final SocketChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);

    Connection(SocketChannel channel) throws IOException {
      this.channel = channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }

    void send(byte[] bytes, int length) throws IOException {
      buffer.clear().putInt(length);
      int sent = 0;
      do {
        int step = Math.min(buffer.remaining(), length - sent);
        buffer.put(bytes, sent, step).flip();
        while (buffer.hasRemaining()) {
          channel.write(buffer);
        }
        buffer.clear();
        sent += step;
      } while (sent < length);
    }

    /** Copies the message straight into the array that the function gives for its length. */
    byte[] receive(IntFunction<byte[]> arrays) throws IOException {
      readAtLeast(Integer.BYTES);
      int length = buffer.getInt();
      byte[] bytes = arrays.apply(length);
      for (int received = 0; received < length; ) {
        if (!buffer.hasRemaining()) {
          readAtLeast(1);
        }
        int step = buffer.remaining();
        buffer.get(bytes, received, step);
        received += step;
      }
      return bytes;
    }

    private void readAtLeast(int bytes) throws IOException {
      buffer.clear();
      while (buffer.position() < bytes) {
        if (channel.read(buffer) < 0) {
          throw new EOFException("The other side closed the socket");
        }
      }
      buffer.flip();
    }
  }

  private static final class Client implements Stub {
    private final Connection connection;
    private final byte[] list = new byte[LIST_BYTES];

    Client(Connection connection) {
      this.connection = connection;
    }

    @Override
    public long add(long a, long b) {
      throw new UnsupportedOperationException("This peer has only large values");
    }

    @Override
    public Exchange<?> echoProfile(Profile profile) {
      throw new UnsupportedOperationException("This peer has only large values");
    }

    @Override
    public Exchange<?> listItems() {
      return new Exchange<>(this::fetchItems, ItemWritable.arrayOf(ITEMS));
    }

    private ItemWritable[] fetchItems() throws IOException {
      connection.send(EMPTY, 0);
      ByteSource in = new ByteSource(connection.receive(length -> list), 0, list.length);
      ItemArray items = new ItemArray();
      items.readFields(in);
      return items.elements();
    }

    @Override
    public Exchange<?> echoBlob(byte[] blob) {
      return new Exchange<>(() -> echo(blob), blob);
    }

    private byte[] echo(byte[] blob) throws IOException {
      connection.send(blob, blob.length);
      return connection.receive(byte[]::new);
    }

    @Override
    public void close() throws IOException {
      connection.channel.close();
    }
  }
}
