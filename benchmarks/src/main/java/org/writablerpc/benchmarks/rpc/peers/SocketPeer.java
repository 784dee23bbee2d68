package org.writablerpc.benchmarks.rpc.peers;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.writablerpc.benchmarks.data.ItemWritable;
import org.writablerpc.benchmarks.data.Profile;
import org.writablerpc.benchmarks.data.ProfileWritable;
import org.writablerpc.benchmarks.rpc.load.Handler;
import org.writablerpc.benchmarks.rpc.load.Stub;
import org.writablerpc.benchmarks.rpc.load.Workload;
import org.writablerpc.io.Writable;

/**
 * A yardstick, not a framework: a blocking socket and a server thread for each caller move bytes
 * that were encoded beforehand, and nothing is decoded or allocated.
 *
 * <p>A frame is its whole length, a byte for its kind, and a body.
 */
public final class SocketPeer implements Peer {
  private static final int HEADER_BYTES = Integer.BYTES + 1;
  private static final byte ADD = 0;
  private static final byte ECHO = 1;
  private static final byte LIST = 2;

  @Override
  public Server serve(Workload workload, Handler handler) throws IOException {
    ByteBuffer items = itemsFrame();
    return SocketServer.start(
        workload, channel -> answer(new Connection(channel), handler, items.duplicate()));
  }

  @Override
  public Stub connect(InetSocketAddress server) throws IOException {
    return new Client(new Connection(SocketChannel.open(server)));
  }

  @Override
  public boolean sharesClients() {
    return false;
  }

  private static void answer(Connection connection, Handler handler, ByteBuffer items)
      throws IOException {
    ByteBuffer sum = frame(ADD, new byte[Long.BYTES]);
    while (true) {
      ByteBuffer request = connection.receive();
      switch (request.get(Integer.BYTES)) {
        case ADD -> {
          long a = request.getLong(HEADER_BYTES);
          long b = request.getLong(HEADER_BYTES + Long.BYTES);
          connection.send(sum.putLong(HEADER_BYTES, handler.add(a, b)));
        }
        case LIST -> connection.send(items);
        default -> connection.send(request);
      }
    }
  }

  private static ByteBuffer itemsFrame() throws IOException {
    return frame(LIST, encode(ItemWritable.arrayOf(Stub.ITEMS)));
  }

  private static ByteBuffer frame(byte kind, byte[] body) {
    int length = HEADER_BYTES + body.length;
    return ByteBuffer.allocateDirect(length).putInt(length).put(kind).put(body).flip();
  }

  private static byte[] encode(Writable[] values) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (Writable value : values) {
      value.write(out);
    }
    return bytes.toByteArray();
  }

  /** Used by one thread, with one frame under way at a time. */
  private static final class Connection {
    private final SocketChannel channel;
    private ByteBuffer received = ByteBuffer.allocateDirect(1024);

    Connection(SocketChannel channel) throws IOException {
      this.channel = channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }

    void send(ByteBuffer frame) throws IOException {
      frame.rewind();
      while (frame.hasRemaining()) {
        channel.write(frame);
      }
    }

    /** The frame is valid until the next one is received. */
    ByteBuffer receive() throws IOException {
      received.clear();
      readAtLeast(HEADER_BYTES);
      int length = received.getInt(0);
      if (length > received.capacity()) {
        received = ByteBuffer.allocateDirect(length).put(received.flip());
      }
      readAtLeast(length);
      return received.flip();
    }

    private void readAtLeast(int bytes) throws IOException {
      while (received.position() < bytes) {
        if (channel.read(received) < 0) {
          throw new EOFException("The other side closed the socket");
        }
      }
    }
  }

  private static final class Client implements Stub {
    private final ByteBuffer operands = frame(ADD, new byte[2 * Long.BYTES]);
    private final Connection connection;

    Client(Connection connection) {
      this.connection = connection;
    }

    @Override
    public long add(long a, long b) throws IOException {
      operands.putLong(HEADER_BYTES, a).putLong(HEADER_BYTES + Long.BYTES, b);
      return call(operands).getLong(HEADER_BYTES);
    }

    @Override
    public Exchange<?> echoProfile(Profile profile) throws IOException {
      return echoBlob(encode(new Writable[] {new ProfileWritable(profile)}));
    }

    @Override
    public Exchange<?> listItems() throws IOException {
      ByteBuffer request = frame(LIST, new byte[0]);
      return new Exchange<>(() -> call(request), itemsFrame());
    }

    @Override
    public Exchange<?> echoBlob(byte[] blob) {
      ByteBuffer request = frame(ECHO, blob);
      return new Exchange<>(() -> call(request), request.duplicate());
    }

    @Override
    public void close() throws IOException {
      connection.channel.close();
    }

    private ByteBuffer call(ByteBuffer request) throws IOException {
      connection.send(request);
      return connection.receive();
    }
  }
}
